/** An installed plugin, as Paperclip's admin sees it. */

import type { Api } from "./api.ts";
import { until } from "./wait.ts";

export interface JobRun {
  id: string;
  status: string;
  error: string | null;
  durationMs: number;
}

export class Plugin {
  readonly #api: Api;
  readonly #path: string;

  constructor(api: Api, key: string) {
    this.#api = api;
    this.#path = `/plugins/${key}`;
  }

  /** Runs a job now, for every company, and returns the run once it has ended, well or not. */
  async runJob(key: string): Promise<JobRun> {
    const jobs = await this.#api<{ id: string; jobKey: string }[]>("GET", `${this.#path}/jobs`);
    const job = jobs.find(({ jobKey }) => jobKey === key);
    if (!job) throw new Error(`There is no job ${key}`);
    const path = `${this.#path}/jobs/${job.id}`;
    // Refused while the same job runs on its schedule.
    const { runId } = await until(`${key} starts`, () =>
      this.#api<{ runId: string }>("POST", `${path}/trigger`),
    );
    const ended = async () =>
      (await this.#api<JobRun[]>("GET", `${path}/runs?limit=10`)).find(
        ({ id, status }) => id === runId && (status === "succeeded" || status === "failed"),
      );
    return until(`${key} ends`, ended, { timeoutMs: 180_000, everyMs: 100 });
  }

  /** Waits for a running worker other than `not`, and returns its process id. */
  ready(not?: number): Promise<number> {
    return until("the worker runs", async () => {
      const { worker } = await this.#api<{ worker?: { status: string; pid: number } }>(
        "GET",
        `${this.#path}/dashboard`,
      );
      return worker?.status === "running" && worker.pid !== not && worker.pid;
    });
  }

  /** Disables and enables it. */
  async restart() {
    await this.#api("POST", `${this.#path}/disable`);
    await this.#api("POST", `${this.#path}/enable`);
    await this.ready();
  }

  /** Kills the worker outright and waits for Paperclip to start another. */
  async killWorker(meanwhile?: () => Promise<unknown>) {
    const pid = await this.ready();
    process.kill(pid, "SIGKILL");
    await meanwhile?.();
    await this.ready(pid);
  }
}
