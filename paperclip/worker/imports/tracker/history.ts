/** One issue's past, from the activity log and its runs. */

import type { IssueThreadInteraction } from "@paperclipai/shared";
import type { Company } from "../../company.ts";
import { HostFailure } from "../../errors.ts";
import type { Tracker } from "../../wit.ts";
import { COMPANY, idList, instant, LISTED_IDS } from "../rows.ts";
import { HAS_FAILED } from "../runs.ts";
import { searchLog, WORK } from "./activity.ts";
import type { Entry } from "./activity.ts";
import { runsOfIssue } from "./billed-runs.ts";
import { agentComments, HAS_WORDS } from "./comments.ts";
import { IS_VISIBLE, toStatus } from "./fields.ts";

type Fields = Partial<Record<string, unknown>>;

const EXISTS = `select 1 from public.issues i where i.company_id = $1 and i.id = $2 and ${IS_VISIBLE}`;

const WRITING_RUNS = `
  select r.id, r.agent_id as agent, ${HAS_FAILED} or (
    select not bool_or(${HAS_WORDS}) from public.issue_comments c
    where c.issue_id = $3 and c.created_by_run_id = r.id and c.author_agent_id is not null
    ) is true as gave_no_answer
  from public.heartbeat_runs r where r.company_id = ${COMPANY} and r.id = ${LISTED_IDS}`;

interface WritingRun {
  id: string;
  agent: string;
  /** It failed, or its only comment has no words. */
  gave_no_answer: boolean;
}

const EDIT = /^issue\.(updated|successful_run_handoff_escalated|disposition_repair_escalated)$/;
const COMMENT = /^issue\.(comment\.created|(document_annotation_)?comment_added)$/;
const ONLY_LOOKED = /^issue\.(read_|inbox_|file_resource_|attachment\.read|tree_control_previewed)/;

export async function readHistory(company: Company, id: string): Promise<Tracker.History> {
  const [found, entries, runs, comments, interactions] = await Promise.all([
    company.query(EXISTS, id),
    searchLog(company, { entityId: id }),
    runsOfIssue(company, id),
    agentComments(company, [id]),
    company.paperclip.issues.listInteractions(id, company.id),
  ]);
  if (found.length === 0) throw new HostFailure({ tag: "not-found" });
  const named = [...new Set(entries.flatMap(({ runId }) => runId ?? []))];
  const writers =
    named.length > 0 ? await company.query<WritingRun>(WRITING_RUNS, idList(named), id) : [];
  let status: Tracker.Status | undefined;
  return {
    events: entries.toReversed().flatMap((entry) => {
      const writer = writers.find((run) => run.id === entry.runId);
      if (writer?.gave_no_answer && COMMENT.test(entry.action)) return [];
      const by = toActor(entry, company.paperclip.manifest.id, writer?.agent);
      const changes = toChanges(entry, status);
      status = changes.find((change) => change.tag === "status")?.val ?? status;
      return changes.map((change) => ({ at: instant(entry.createdAt), by, change }));
    }),
    runs,
    comments,
    question: pendingQuestion(interactions),
  };
}

function pendingQuestion(interactions: IssueThreadInteraction[]): string | undefined {
  const [newest] = interactions
    .filter(({ status }) => status === "pending")
    .sort((one, other) => Number(instant(other.createdAt) - instant(one.createdAt)));
  if (!newest) return undefined;
  const { prompt, questions } = newest.payload as { prompt?: string; questions?: Fields[] };
  const asked = questions?.map((question) => question.prompt).join("\n") ?? prompt;
  const words = asked ?? newest.title ?? newest.summary ?? "";
  return Array.from(words.toWellFormed()).slice(0, 4000).join("");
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
