/**
 * What only Paperclip's activity log tells a plugin about many issues. The log only grows, so this
 * keeps what it has read, and a new worker reads it again.
 */

import type { PluginAuthorizationAuditEntry, PluginContext } from "@paperclipai/plugin-sdk";
import { instant } from "../rows.ts";

export type Entry = PluginAuthorizationAuditEntry & { runId?: string | null };

interface Log {
  paperclip: PluginContext;
  id: string;
}

export const WORK = /^issue\.(document|work_product)_(created|updated|upserted|restored)$/;

const HOLD_CREATED = "issue.tree_hold_created";
const HOLD_RELEASED = "issue.tree_hold_released";
const RECOVERY_SETTLED = "issue.execution_recovery_settled";
const RECOVERY_RESOLVED = "issue.recovery_action_resolved";

/** The most that Paperclip gives at once. */
const PAGE = 100;
/** How far back a new worker reads each kind of entry. */
const MOST_ENTRIES = 10_000;

/** A page of entries about issues, newest first. */
export function searchLog(
  { paperclip, id: companyId }: Log,
  filter: { entityId?: string; action?: string; offset?: number },
): Promise<Entry[]> {
  const search = { companyId, entityType: "issue", limit: PAGE, ...filter };
  return paperclip.authorization.audit.search(search);
}

interface Span {
  id: string;
  issue: string;
  at: bigint;
}

/** Things that start and end once, learnt of in any order. */
class Spans {
  readonly #started = new Map<string, Span>();
  readonly #ended = new Set<unknown>();

  start(id: unknown, { entityId, createdAt }: Entry) {
    if (typeof id !== "string" || this.#ended.has(id)) return;
    this.#started.set(id, { id, issue: entityId, at: instant(createdAt) });
  }

  end(id: unknown) {
    this.#ended.add(id);
    if (typeof id === "string") this.#started.delete(id);
  }

  /** Oldest first. */
  current(): Span[] {
    return [...this.#started.values()].sort((one, other) => Number(one.at - other.at));
  }
}

export class Activity {
  /** When a document or work product was last written, which leaves `updated_at` alone. By issue. */
  readonly workedAt = new Map<string, bigint>();
  /** Holds on a tree that were not released by their id. */
  readonly pauses = new Spans();
  /** Each ends the earlier holds anywhere in its tree, without a line in the log for them. */
  readonly resumptions = new Spans();
  /** Recovery actions that let nothing run until a person confirms what a stopped run did. */
  readonly halts = new Spans();
  #newest?: string;
  readonly #newestOfAction = new Map<string, string | undefined>();

  /** One search, unless more than a page was logged since the last. */
  async catchUp(log: Log) {
    const newest = await searchLog(log, {});
    if (newest.length === PAGE && !newest.some(({ id }) => id === this.#newest)) {
      const actions = [HOLD_CREATED, HOLD_RELEASED, RECOVERY_SETTLED, RECOVERY_RESOLVED];
      await Promise.all(actions.map((action) => this.#readBack(log, action)));
    }
    for (const entry of newest.toReversed()) this.#note(entry);
    this.#newest = newest[0]?.id;
  }

  forgetWorkBeyond(issues: Set<string>) {
    for (const id of this.workedAt.keys()) if (!issues.has(id)) this.workedAt.delete(id);
  }

  async #readBack(log: Log, action: string) {
    const known = this.#newestOfAction.get(action);
    let newest: string | undefined;
    for (let offset = 0; offset < MOST_ENTRIES; offset += PAGE) {
      const page = await searchLog(log, { action, offset });
      newest ??= page[0]?.id;
      for (const entry of page) this.#note(entry);
      if (page.length < PAGE || page.some(({ id }) => id === known)) break;
    }
    this.#newestOfAction.set(action, newest);
  }

  #note(entry: Entry) {
    const { action, entityId, createdAt } = entry;
    const { holdId, mode, replay, recoveryActionId, recoveryActionIds } = entry.details ?? {};
    if (WORK.test(action)) this.workedAt.set(entityId, instant(createdAt));
    else if (action === HOLD_CREATED && mode === "pause") this.pauses.start(holdId, entry);
    else if (action === HOLD_CREATED && mode === "resume") this.resumptions.start(holdId, entry);
    else if (action === HOLD_RELEASED) this.pauses.end(holdId);
    else if (action === RECOVERY_SETTLED && replay === "not_authorized") {
      this.halts.start(recoveryActionId, entry);
    } else if (action === RECOVERY_SETTLED || action === RECOVERY_RESOLVED) {
      for (const id of [recoveryActionId, recoveryActionIds].flat()) this.halts.end(id);
    }
  }
}
