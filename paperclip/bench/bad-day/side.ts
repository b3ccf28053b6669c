/** One company's bad day, and its operator. */

import type { Company } from "../../sandbox/company.ts";
import { incidentsOf, press } from "../../sandbox/remedies.ts";
import type { Incident } from "../../ui/api/Incident.ts";
import type { Trouble } from "./troubles.ts";

export class Side {
  readonly company: Company;
  readonly troubles: Trouble[] = [];
  readonly #actions = new Map<Trouble, number>();
  readonly #presses = new Map<string, number>();
  #finishedAlone = new Set<string>();

  constructor(company: Company) {
    this.company = company;
  }

  /** The operator arrives, and first fixes what no screen can. */
  async arrive() {
    this.#finishedAlone = await this.#done();
    for (const trouble of this.troubles) {
      if (trouble.fixOutside) await this.#act(trouble, trouble.fixOutside);
    }
  }

  async fixByHand() {
    for (const trouble of await this.unfinished()) {
      if (trouble.fixByHand) await this.#act(trouble, trouble.fixByHand);
    }
  }

  /** A comment wakes an issue's agent, also on a blocked issue. */
  async nudgeIdleIssues() {
    const done = await this.#done();
    for (const trouble of this.troubles) {
      for (const { id } of trouble.issues.filter((issue) => !done.has(issue.id))) {
        await this.#act(trouble, () =>
          this.company.api("POST", `/issues/${id}/comments`, { body: "Please go on." }),
        );
      }
    }
  }

  /** The first remedy of each incident. For a loop, the one that gives the issue to somebody else. */
  async pressRemedies() {
    for (const incident of await incidentsOf(this.company)) {
      const trouble = this.troubleOf(incident);
      const offer =
        incident.remedies.find(({ needsAgent }) => needsAgent && trouble?.given?.agentId) ??
        incident.remedies[0];
      if (!trouble || !offer) continue;
      const { text, agentId } = trouble.given ?? {};
      this.#presses.set(incident.id, (this.#presses.get(incident.id) ?? 0) + 1);
      await this.#act(trouble, () =>
        press(this.company, incident, {
          remedy: offer.id,
          ...(offer.needsText && { text: text ?? "Please go on." }),
          ...(offer.needsAgent && { agentId }),
          ...(offer.confirm && { runOutcome: "not_performed" }),
        }),
      );
    }
  }

  troubleOf({ issueIds }: Incident) {
    return this.troubles.find(({ issues }) => issues.some(({ id }) => issueIds.includes(id)));
  }

  async unfinished() {
    const done = await this.#done();
    return this.troubles.filter(({ issues }) => issues.some(({ id }) => !done.has(id)));
  }

  async figures() {
    const [done, runs] = [await this.#done(), await this.company.runs()];
    const troubles = this.troubles.map((trouble) => {
      const ids = trouble.issues.map(({ id }) => id);
      return {
        name: trouble.name,
        issues: ids.length,
        alone: ids.filter((id) => this.#finishedAlone.has(id)).length,
        unfinished: ids.filter((id) => !done.has(id)).length,
        actions: this.#actions.get(trouble) ?? 0,
        runs: runs.filter(({ issueId, startedAt }) => startedAt && ids.includes(issueId ?? ""))
          .length,
      };
    });
    return { troubles, mostPresses: Math.max(0, ...this.#presses.values()) };
  }

  async #act(trouble: Trouble, action: () => unknown) {
    this.#actions.set(trouble, (this.#actions.get(trouble) ?? 0) + 1);
    await action();
  }

  async #done() {
    const path = `/companies/${this.company.id}/issues?status=done`;
    return new Set((await this.company.api<{ id: string }[]>("GET", path)).map(({ id }) => id));
  }
}
