/** The script that operators write: it wakes every issue that lies idle or is parked. */

import type { Agent, Issue } from "@paperclipai/shared";
import type { Company } from "../../sandbox/company.ts";

export class WakeScript {
  readonly #company: Company;
  readonly #wokenAt = new Map<string, number>();

  constructor(company: Company) {
    this.#company = company;
  }

  /** It spares an issue that has a run or a retry ahead, an open blocker or a paused agent. */
  async wakeIssuesIdleFor(seconds: number) {
    const { api, id } = this.#company;
    const issues = await api<Issue[]>(
      "GET",
      `/companies/${id}/issues?status=todo,in_progress,blocked`,
    );
    const agents = await api<Agent[]>("GET", `/companies/${id}/agents`);
    const runs = await this.#company.openRuns();
    for (const issue of issues) {
      const agent = agents.find((each) => each.id === issue.assigneeAgentId);
      const isBusy = runs.some(({ issueId }) => issueId === issue.id);
      if (!agent || agent.status === "paused" || isBusy) continue;
      if (this.#idleMs(issue) < seconds * 1_000) continue;
      const { blockedBy = [] } = await this.#company.reread(issue);
      if (blockedBy.every(({ status }) => status === "done")) await this.#wake(issue, agent);
    }
  }

  #idleMs({ id, lastActivityAt, updatedAt }: Issue) {
    const activeAt = new Date(lastActivityAt ?? updatedAt).getTime();
    return Date.now() - Math.max(activeAt, this.#wokenAt.get(id) ?? 0);
  }

  async #wake({ id, status }: Issue, agent: Agent) {
    const { api } = this.#company;
    this.#wokenAt.set(id, Date.now());
    // Paperclip itself wakes the agent of an issue that leaves `blocked`.
    if (status === "blocked") await api("PATCH", `/issues/${id}`, { status: "todo" });
    else {
      const wake = { reason: "Please go on with this issue.", payload: { issueId: id } };
      await api("POST", `/agents/${agent.id}/wakeup`, wake);
    }
  }
}
