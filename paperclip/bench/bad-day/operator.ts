/** The person who comes in the morning, knows every cause, and gets the rest of the work done. */

import type { Company } from "../../sandbox/company.ts";
import { incidentsOf, press } from "../../sandbox/remedies.ts";
import type { HasId, Trouble } from "./troubles.ts";

export class Operator {
  readonly #company: Company;
  readonly #troubles: Trouble[];
  readonly #actions = new Map<Trouble, number>();

  constructor(company: Company, troubles: Trouble[]) {
    this.#company = company;
    this.#troubles = troubles;
  }

  /** It is needed even if no issue waits for it any longer. */
  async fixOutside() {
    for (const trouble of this.#troubles) {
      if (trouble.fixOutside) await this.#act(trouble, trouble.fixOutside);
    }
  }

  async fixByHand(except = new Set<Trouble>()) {
    const open = new Set((await this.openIssues()).map(({ trouble }) => trouble));
    for (const trouble of open) {
      if (except.has(trouble)) continue;
      for (const fix of trouble.fixesByHand ?? []) await this.#act(trouble, fix);
    }
  }

  /**
   * The first remedy of each incident. For a loop, the one that gives the issue to somebody else.
   * What Kiki has no remedy for is fixed by hand.
   */
  async pressRemedies() {
    const [open, pressed] = [await this.openIssues(), new Set<Trouble>()];
    for (const incident of await incidentsOf(this.#company)) {
      const trouble = open.find(({ id }) => incident.issueIds.includes(id))?.trouble;
      const { text, agentId } = trouble?.given ?? {};
      const offer =
        incident.remedies.find(({ needsAgent }) => needsAgent && agentId) ?? incident.remedies[0];
      if (!trouble || !offer) continue;
      pressed.add(trouble);
      await this.#act(trouble, () =>
        press(this.#company, incident, {
          remedy: offer.id,
          ...(offer.needsText && { text: text ?? "Please go on." }),
          ...(offer.needsAgent && { agentId }),
          ...(offer.confirm && { runOutcome: "not_performed" }),
        }),
      );
    }
    await this.fixByHand(pressed);
  }

  /** A comment wakes an issue's agent, also on a blocked issue. */
  async nudgeOpenIssues() {
    for (const { id, trouble } of await this.openIssues()) {
      await this.#act(trouble, () =>
        this.#company.api("POST", `/issues/${id}/comments`, { body: "Please go on." }),
      );
    }
  }

  async openIssues() {
    const path = `/companies/${this.#company.id}/issues?status=done`;
    const done = new Set((await this.#company.api<HasId[]>("GET", path)).map(({ id }) => id));
    return this.#troubles
      .flatMap((trouble) => trouble.issues.map(({ id }) => ({ id, trouble })))
      .filter(({ id }) => !done.has(id));
  }

  actionsOn(trouble: Trouble) {
    return this.#actions.get(trouble) ?? 0;
  }

  async #act(trouble: Trouble, action: () => unknown) {
    this.#actions.set(trouble, this.actionsOn(trouble) + 1);
    await action();
  }
}
