/** Runs one of Paperclip's jobs for every company. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Company } from "./company.ts";
import { withoutSql } from "./errors.ts";

/** Paperclip starts no plugin's next job until this one has returned. */
const LONGEST_SCHEDULED_MS = 20_000;

export interface Served {
  company: Company;
  name: string;
}

export class Job {
  readonly #hook: (company: Company, manual: boolean) => Promise<unknown>;
  readonly #longestScheduledMs: number;
  readonly #unfinished = new Set<Company>();
  /** Failures that came after their job had returned. The next one reports them. */
  readonly #failures = new Map<Company, string>();

  constructor(
    hook: (company: Company, manual: boolean) => Promise<unknown>,
    longestScheduledMs = LONGEST_SCHEDULED_MS,
  ) {
    this.#hook = hook;
    this.#longestScheduledMs = longestScheduledMs;
  }

  /** On its schedule, this leaves a slow company to finish by itself, and skips it until it has. */
  async run(companies: Served[], manual: boolean) {
    const due = companies
      .filter(({ company }) => manual || !this.#unfinished.has(company))
      .toSorted((one, other) => one.company.lastSweepMs - other.company.lastSweepMs);
    const ended = Promise.all(due.map((served) => this.#runFor(served, manual)));
    await (manual
      ? ended
      : Promise.race([ended, sleep(this.#longestScheduledMs, undefined, { ref: false })]));
    const failures = [...this.#failures.values()];
    this.#failures.clear();
    if (failures.length > 0) throw new Error(failures.join("\n"));
  }

  async #runFor({ company, name }: Served, manual: boolean) {
    this.#unfinished.add(company);
    try {
      await this.#hook(company, manual);
    } catch (error) {
      this.#failures.set(company, `${name} (${company.id}): ${withoutSql(error)}`);
    } finally {
      this.#unfinished.delete(company);
    }
  }
}
