/** Many issues in one query. The SDK's list lacks runs, comments and blockers, and is slower. */

import type { Company } from "../../company.ts";
import type { Tracker } from "../../wit.ts";
import { isOpenIssue } from "../privacy.ts";
import { COMPANY, idList, instant, LISTED_IDS, millis, optionalInstant, timeAt } from "../rows.ts";
import {
  HAS_A_RESULT,
  HAS_EXECUTED,
  IS_LIVE,
  run,
  STATUS,
  STOPPED_BY_PERSON,
  toRun,
} from "../runs.ts";
import type { RunRow } from "../runs.ts";
import { COMMENTING_AGENT, HAS_WORDS, IS_BY_A_PERSON, IS_OF_A_FAILED_RUN } from "./comments.ts";
import {
  ANALYSIS_ORIGIN,
  IS_VISIBLE,
  PROPOSAL_ORIGIN,
  toParty,
  toPriority,
  toStatus,
} from "./fields.ts";
import { treeHolds } from "./holds.ts";
import { OVERRIDES } from "./overrides.ts";

const IS_PUT_OFF = `(not ${IS_LIVE} and not ${HAS_EXECUTED} and not ${STOPPED_BY_PERSON}
  and ${STATUS} = 'cancelled')`;

const newestEnded = (condition: string) =>
  `(array_agg(r.id order by r.ended_at desc) filter (where not r.is_live and ${condition}))[1]`;

const HAS_PRIVATE_CHILD = `i.id in (select child.parent_id from public.issues child
  where child.company_id = ${COMPANY} and child.parent_id is not null and not ${isOpenIssue("child")}
    and child.status in ('todo', 'in_progress', 'in_review')
    and (child.assignee_agent_id is not null or child.assignee_user_id is not null))`;

const newestComment = (condition: string) => `(
  select ${millis("c.created_at")} from public.issue_comments c
  where c.company_id = ${COMPANY} and c.issue_id = i.id and ${condition}
  order by c.created_at desc limit 1)`;

// Each lateral is one probe of an index, so the time grows with the number of issues asked for.
// The array hides that number from the planner, which would spend seconds compiling the query.
const selectIssues = (condition: string, runsSince: string) => `
  select json_build_array(
    i.id, i.identifier, i.title, i.status, i.status_version, i.priority,
    i.assignee_agent_id, i.assignee_user_id, i.parent_id,
    case when not starts_with(i.origin_kind, '${PROPOSAL_ORIGIN}') then i.created_by_agent_id end,
    ${millis("i.created_at")}, ${millis("i.updated_at")}, ${millis("i.started_at")},
    blockers.open, blockers.private, ${HAS_PRIVATE_CHILD}, ${millis("blockers.resolved_at")},
    ${newestComment(`${COMMENTING_AGENT} = i.assignee_agent_id and ${HAS_WORDS} and not ${IS_OF_A_FAILED_RUN}`)},
    ${newestComment(IS_BY_A_PERSON)},
    i.id in (select l.issue_id from public.issue_approvals l
      join public.approvals approval on approval.id = l.approval_id
      where l.company_id = $1 and approval.status = 'pending'),
    case when i.execution_state->>'status' = 'pending' then i.execution_state->'currentParticipant' end,
    ${millis("i.monitor_next_check_at")},
    (select ${run("null")} from public.heartbeat_runs r where r.id = runs.live),
    (select ${run("null")} from public.heartbeat_runs r where r.id = runs.last),
    case when runs.last is null or runs.newest <> runs.last then
      (select ${run("null")} from public.heartbeat_runs r where r.id = runs.newest) end,
    runs.recent, coalesce(array_position(runs.successes, true) - 1, cardinality(runs.successes), 0),
    (select firm.status = 'paused' from public.companies firm where firm.id = $1),
    case when i.project_id in (select p.id from public.projects p
      where p.company_id = $1 and p.paused_at is not null) then i.project_id end,
    ${OVERRIDES}, i.origin_kind = '${ANALYSIS_ORIGIN}')::text as issue
  from unnest(array(
    select i.id from public.issues i where i.company_id = $1 and ${IS_VISIBLE} and ${condition}
    )) wanted(id),
  lateral (select * from public.issues i where i.id = wanted.id offset 0) i,
  lateral (
    select array_agg(b.id order by b.id) filter (where b.status <> 'done' and b.is_open) as open,
      bool_or(b.status <> 'done' and not b.is_open) as private,
      max(b.ended_at) filter (where b.status = 'done') as resolved_at
    from (
      select b.id, b.status, coalesce(b.completed_at, b.updated_at) as ended_at,
        ${isOpenIssue("b")} as is_open
      from public.issue_relations e join public.issues b on b.id = e.issue_id
      where e.company_id = ${COMPANY} and e.related_issue_id = i.id and e.type = 'blocks'
        and i.id in (select e.related_issue_id from public.issue_relations e where e.company_id = $1)
      offset 0) b) blockers,
  lateral (
    select (array_agg(r.id order by r.status <> 'running', r.created_at) filter (where r.is_live))[1] as live,
      ${newestEnded("not r.is_put_off")} as last, ${newestEnded("true")} as newest,
      array_agg(r.status = 'succeeded' order by r.created_at desc) filter (where r.has_a_result) as successes,
      count(*) filter (where r.created_at >= ${timeAt(runsSince)} and r.has_executed) as recent
    from (
      select r.id, r.status, r.created_at, coalesce(r.finished_at, r.created_at) as ended_at,
        ${IS_LIVE} as is_live, ${IS_PUT_OFF} as is_put_off, ${HAS_A_RESULT} as has_a_result,
        ${HAS_EXECUTED} as has_executed
      from public.heartbeat_runs r
      where r.company_id = ${COMPANY} and r.context_snapshot->>'issueId' = i.id::text
      offset 0) r) runs`;

// A status that Kiki does not know may well be an open one.
const IS_OPEN = "i.status not in ('backlog', 'done', 'cancelled')";

const OPEN = selectIssues(
  `(${IS_OPEN} or i.status <> 'done' and i.id in (
    with recursive blocker as (
      select e.issue_id as id from public.issue_relations e
      where e.company_id = ${COMPANY} and e.type = 'blocks'
        and (select ${IS_OPEN} and ${IS_VISIBLE} from public.issues i where i.id = e.related_issue_id)
      union
      select unnest(array(select e.issue_id from public.issue_relations e
        where e.company_id = ${COMPANY} and e.type = 'blocks' and e.related_issue_id = blocker.id))
      from blocker
      where (select i.status <> 'done' and ${IS_VISIBLE} from public.issues i where i.id = blocker.id))
    select id from blocker))`,
  "$2",
);

const VISIBLE = `
  select i.id from public.issues i
  where i.company_id = ${COMPANY} and i.id = ${LISTED_IDS} and ${IS_VISIBLE}`;

// A deleted issue counts too, because it may have been private.
const CONCEALED = `
  select word as identifier from unnest(string_to_array($2, ',')) word, public.companies firm
  where firm.id = $1 and starts_with(word, firm.issue_prefix || '-')
    and substring(word, '[0-9]+$')::numeric <= firm.issue_counter
    and not exists (select from public.issues i
      where i.company_id = ${COMPANY} and i.identifier = word and ${IS_VISIBLE})`;

const LISTED = selectIssues(`i.id = ${LISTED_IDS}`, "$3");

type IssueRow = [
  id: string,
  identifier: string | null,
  title: string,
  status: string,
  statusVersion: number,
  priority: string,
  assigneeAgentId: string | null,
  assigneeUserId: string | null,
  parent: string | null,
  filedBy: string | null,
  createdAt: number,
  updatedAt: number,
  startedAt: number | null,
  blockedBy: string[] | null,
  privatelyBlocked: boolean | null,
  hasPrivateChild: boolean,
  blockerResolvedAt: number | null,
  assigneeCommentedAt: number | null,
  personCommentedAt: number | null,
  approvalPending: boolean,
  reviewer: { agentId?: string | null; userId?: string | null } | null,
  nextCheckAt: number | null,
  liveRun: RunRow | null,
  lastRun: RunRow | null,
  putOff: RunRow | null,
  recentRuns: number,
  failedInARow: number,
  companyIsPaused: boolean,
  pausedProject: string | null,
  overrides: [string, string][] | null,
  isAnalysis: boolean,
];

const oldestFirst = (one: Tracker.Issue, other: Tracker.Issue) =>
  (one.createdAt === other.createdAt ? one.id < other.id : one.createdAt < other.createdAt)
    ? -1
    : 1;

export async function openIssues(company: Company, runsSince: bigint) {
  const issues = await read(company, OPEN, String(runsSince));
  company.activity.forgetWorkBeyond(new Set(issues.map(({ id }) => id)));
  return issues;
}

export function issuesById(company: Company, ids: string[], runsSince: bigint) {
  return read(company, LISTED, idList(ids), String(runsSince));
}

export async function visibleIds(company: Company, ids: string[]) {
  return (await company.query<{ id: string }>(VISIBLE, idList(ids))).map(({ id }) => id);
}

export async function concealed(company: Company, identifiers: string[]) {
  const rows = await company.query<{ identifier: string }>(CONCEALED, identifiers.join());
  return rows.map(({ identifier }) => identifier);
}

/** What only the activity log says about an issue. */
interface Logged {
  workedAt: bigint;
  treeHold?: Tracker.TreeHold;
  haltedAt?: bigint;
}

/** Oldest first. Each row comes as text, which Paperclip passes on without taking it apart. */
async function read(company: Company, sql: string, ...parameters: string[]) {
  const { activity } = company;
  const [rows, holds] = await Promise.all([
    company.query<{ issue: string }>(sql, ...parameters),
    activity.catchUp(company).then(() => treeHolds(company)),
  ]);
  const halts = new Map(activity.halts.current().map(({ issue, at }) => [issue, at]));
  const issues = rows.map(({ issue }) => {
    const row = JSON.parse(issue) as IssueRow;
    const [id] = row;
    const workedAt = activity.workedAt.get(id) ?? 0n;
    return toIssue(row, { workedAt, treeHold: holds.get(id), haltedAt: halts.get(id) });
  });
  return issues.sort(oldestFirst);
}

function toIssue(row: IssueRow, { workedAt, treeHold, haltedAt }: Logged): Tracker.Issue {
  // prettier-ignore
  const [
    id, identifier, title, status, statusVersion, priority,
    assigneeAgentId, assigneeUserId, parent, filedBy, createdAt, updatedAt, startedAt,
    blockedBy, privatelyBlocked, hasPrivateChild, blockerResolvedAt,
    assigneeCommentedAt, personCommentedAt,
    approvalPending, reviewer, nextCheckAt, liveRow, lastRow, putOffRow, recentRuns,
    failedInARow, companyIsPaused, pausedProject, overrides, isAnalysis,
  ] = row;
  const [liveRun, lastRun, putOff] = [liveRow, lastRow, putOffRow].map((run) =>
    run ? { ...toRun(run), issue: id } : undefined,
  );
  const hasRunSince = (at: bigint) => [liveRun, lastRun].some((run) => (run?.startedAt ?? 0n) > at);
  const editedAt = instant(updatedAt);
  return {
    id,
    identifier: identifier ?? id,
    title,
    status: toStatus(status),
    statusVersion,
    priority: toPriority(priority),
    assignee: toParty(assigneeAgentId, assigneeUserId),
    parent: parent ?? undefined,
    filedBy: filedBy ?? undefined,
    createdAt: instant(createdAt),
    updatedAt: workedAt > editedAt ? workedAt : editedAt,
    startedAt: optionalInstant(startedAt),
    blockedBy: blockedBy ?? [],
    privatelyBlocked: privatelyBlocked ?? false,
    hasPrivateChild,
    blockerResolvedAt: optionalInstant(blockerResolvedAt),
    assigneeCommentedAt: optionalInstant(assigneeCommentedAt),
    personCommentedAt: optionalInstant(personCommentedAt),
    approvalPending,
    reviewer: toParty(reviewer?.agentId, reviewer?.userId),
    nextCheckAt: optionalInstant(nextCheckAt),
    liveRun,
    lastRun,
    putOff,
    recentRuns,
    failedInARow,
    hold: toHold(companyIsPaused, pausedProject, treeHold),
    awaitsReconciling: haltedAt !== undefined && !hasRunSince(haltedAt),
    overrides: overrides ?? [],
    isAnalysis,
    unknownValue:
      unknown("status", status, toStatus(status)) ??
      unknown("priority", priority, toPriority(priority)) ??
      unknown("run status", liveRow?.[2], liveRun?.state) ??
      unknown("run status", lastRow?.[2], lastRun?.state),
  };
}

function toHold(
  company: boolean,
  project: string | null,
  tree?: Tracker.TreeHold,
): Tracker.Hold | undefined {
  if (company) return { tag: "company" };
  if (project) return { tag: "project", val: project };
  return tree && { tag: "tree", val: tree };
}

function unknown(field: string, value = "", translated?: string): string | undefined {
  return translated === "unknown" ? `${field} ${JSON.stringify(value.slice(0, 60))}` : undefined;
}
