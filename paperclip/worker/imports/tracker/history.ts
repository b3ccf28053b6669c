/** One issue's past, from the activity log and its runs. */

import type { PluginAuthorizationAuditEntry } from "@paperclipai/plugin-sdk";
import type { Company } from "../../company.ts";
import { HostFailure } from "../../errors.ts";
import type { Tracker } from "../../wit.ts";
import { COMPANY, idList, instant, LISTED_IDS, RUN, toRun } from "../rows.ts";
import type { RunRow } from "../rows.ts";
import { IS_VISIBLE, toStatus } from "./fields.ts";

type Entry = PluginAuthorizationAuditEntry & { runId?: string | null };
type Fields = Partial<Record<string, unknown>>;

const EXISTS = `select 1 from public.issues i where i.company_id = $1 and i.id = $2 and ${IS_VISIBLE}`;

const BILLED_RUNS = `
  select ${RUN} as run,
    (select coalesce(sum(c.cost_cents), 0)::int from public.cost_events c
      where c.company_id = ${COMPANY} and c.heartbeat_run_id = r.id) as cents
  from public.heartbeat_runs r where r.company_id = ${COMPANY}`;
const RUNS_BY_ID = `${BILLED_RUNS} and r.id = ${LISTED_IDS}`;
const RUNS_OF_ISSUE = `${BILLED_RUNS} and r.context_snapshot->>'issueId' = $2
  order by r.created_at desc limit 200`;

const EDIT = /^issue\.(updated|successful_run_handoff_escalated|disposition_repair_escalated)$/;
const WORK = /^issue\.(document|work_product)_(created|updated|upserted|restored)$/;
const COMMENT = /^issue\.(comment\.created|(document_annotation_)?comment_added)$/;
const ONLY_LOOKED = /^issue\.(read_|inbox_|file_resource_|attachment\.read|tree_control_previewed)/;

export async function readHistory(company: Company, id: string): Promise<Tracker.History> {
  const [found, entries, runs, interactions] = await Promise.all([
    company.query(EXISTS, id),
    newestEntries(company, id),
    billedRuns(company, RUNS_OF_ISSUE, id),
    company.paperclip.issues.listInteractions(id, company.id),
  ]);
  if (found.length === 0) throw new HostFailure({ tag: "not-found" });
  const claimed = entries.flatMap((entry) => (entry.actorType === "user" && entry.runId) || []);
  const claimedRuns = claimed.length > 0 ? await runsById(company, claimed) : [];
  let status: Tracker.Status | undefined;
  return {
    events: entries.toReversed().flatMap((entry) => {
      const runner = claimedRuns.find(({ run }) => run.id === entry.runId)?.run.agent;
      const by = toActor(entry, company.paperclip.manifest.id, runner);
      const changes = toChanges(entry, status);
      status = changes.find((change) => change.tag === "status")?.val ?? status;
      return changes.map((change) => ({ at: instant(entry.createdAt), by, change }));
    }),
    runs: runs.toReversed(),
    questionPending: interactions.some(({ status }) => status === "pending"),
  };
}

export function runsById(company: Company, ids: string[]) {
  return billedRuns(company, RUNS_BY_ID, idList(ids));
}

/** Paperclip leaves an issue's `updated_at` alone when a document or work product is written. */
export async function noteRecentWork(company: Company) {
  for (const { action, entityId, createdAt } of (await newestEntries(company)).toReversed()) {
    if (WORK.test(action)) company.workedAt.set(entityId, instant(createdAt));
  }
}

function newestEntries({ paperclip, id: companyId }: Company, entityId?: string): Promise<Entry[]> {
  return paperclip.authorization.audit.search({
    companyId,
    entityType: "issue",
    entityId,
    limit: 100,
  });
}

async function billedRuns(company: Company, sql: string, parameter: string) {
  const rows = await company.query<{ run: RunRow; cents: number }>(sql, parameter);
  return rows.map(({ run, cents }): Tracker.BilledRun => ({ run: toRun(run), costCents: cents }));
}

function toActor(entry: Entry, ownKey: string, runner: string | undefined): Tracker.Actor {
  const { actorType, actorId, details } = entry;
  if (actorType === "plugin" && details?.sourcePluginKey === ownKey) return { tag: "kiki" };
  if (actorType === "agent" || actorType === "plugin") return { tag: "agent", val: actorId };
  if (actorType !== "user") return { tag: "host" };
  return runner ? { tag: "agent", val: runner } : { tag: "person", val: actorId };
}

/** `status` is the last that the log showed before this entry. */
function toChanges({ action, details }: Entry, status?: Tracker.Status): Tracker.Change[] {
  if (EDIT.test(action)) return toEdits(details ?? {});
  // After a failed or cancelled run. It is logged even if the issue was blocked already.
  if (action === "issue.execution_recovery_settled" && details?.outcome === "blocked")
    return status === "blocked" ? [] : [{ tag: "status", val: "blocked" }];
  if (COMMENT.test(action)) return [{ tag: "comment" }];
  if (WORK.test(action)) return [{ tag: "work" }];
  return ONLY_LOOKED.test(action) ? [] : [{ tag: "other" }];
}

/** The REST API logs `changes`, a plugin's update a `patch`, and Paperclip itself the new values. */
function toEdits(details: Fields): Tracker.Change[] {
  const changes = details.changes as Partial<Record<string, { to: unknown }>> | undefined;
  const before = (details._previous ?? { status: details.previousStatus }) as Fields;
  const after = changes
    ? Object.fromEntries(Object.entries(changes).map(([field, change]) => [field, change?.to]))
    : ((details.patch ?? details) as Fields);
  const changed = (field: string) => field in after && after[field] !== before[field];

  const edits: Tracker.Change[] = [];
  if (changed("status")) edits.push({ tag: "status", val: toStatus(String(after.status)) });
  if (changed("assigneeAgentId") || changed("assigneeUserId")) {
    const from = before.assigneeAgentId;
    edits.push({ tag: "assignee", val: typeof from === "string" ? from : undefined });
  }
  return edits.length > 0 || Object.keys(after).length === 0 ? edits : [{ tag: "other" }];
}
