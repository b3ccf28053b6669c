/** Many issues in one query. The SDK's list lacks runs, comments and blockers, and is slower. */

import type { Company } from "../../company.ts";
import type { Tracker } from "../../wit.ts";
import {
  COMPANY,
  idList,
  instant,
  LISTED_IDS,
  millis,
  optionalInstant,
  RUN,
  toRun,
} from "../rows.ts";
import type { RunRow } from "../rows.ts";
import { IS_VISIBLE, toParty, toStatus } from "./fields.ts";
import { noteRecentWork } from "./history.ts";

const IS_LIVE = "r.status in ('running', 'queued', 'scheduled_retry')";

// A comment that names a run is its agent's, whatever user it claims.
const COMMENTING_AGENT = `coalesce(c.author_agent_id, c.derived_author_agent_id,
  (select r.agent_id from public.heartbeat_runs r
    where r.id = c.created_by_run_id and c.author_user_id is not null))`;
const IS_BY_A_PERSON = `c.author_user_id is not null and c.author_agent_id is null
  and c.created_by_run_id is null and c.derived_author_agent_id is null`;

// Each lateral is one probe of an index, so the time grows with the number of issues asked for.
const selectIssues = (condition: string, runsSince: string) => `
  select json_build_array(
    i.id, i.identifier, i.title, i.status, i.status_version, i.priority,
    i.assignee_agent_id, i.assignee_user_id, i.parent_id,
    ${millis("i.created_at")}, ${millis("i.updated_at")}, ${millis("i.started_at")},
    blockers.open, ${millis("blockers.resolved_at")},
    ${millis("comments.assignee_at")}, ${millis("comments.person_at")},
    i.id in (select l.issue_id from public.issue_approvals l
      join public.approvals a on a.id = l.approval_id
      where l.company_id = $1 and a.status = 'pending'),
    case when i.execution_state->>'status' = 'pending' then i.execution_state->'currentParticipant' end,
    ${millis("i.monitor_next_check_at")},
    (select ${RUN} from public.heartbeat_runs r where r.id = runs.live),
    (select ${RUN} from public.heartbeat_runs r where r.id = runs.last),
    runs.recent) as issue
  from public.issues i,
  lateral (
    select array_agg(b.id order by b.id) filter (where b.status <> 'done') as open,
      max(coalesce(b.completed_at, b.updated_at)) filter (where b.status = 'done') as resolved_at
    from public.issue_relations e join public.issues b on b.id = e.issue_id
    where e.company_id = ${COMPANY} and e.related_issue_id = i.id and e.type = 'blocks') blockers,
  lateral (
    select max(c.created_at) filter (where ${COMMENTING_AGENT} = i.assignee_agent_id) as assignee_at,
      max(c.created_at) filter (where ${IS_BY_A_PERSON}) as person_at
    from public.issue_comments c where c.issue_id = i.id) comments,
  lateral (
    select (array_agg(r.id order by r.status <> 'running', r.created_at) filter (where ${IS_LIVE}))[1] as live,
      (array_agg(r.id order by coalesce(r.finished_at, r.created_at) desc) filter (where not ${IS_LIVE}))[1] as last,
      count(*) filter (where r.created_at >= to_timestamp(${runsSince}::float8 / 1000)) as recent
    from public.heartbeat_runs r
    where r.company_id = ${COMPANY} and r.context_snapshot->>'issueId' = i.id::text) runs
  where i.company_id = $1 and ${IS_VISIBLE} and ${condition}
  order by i.created_at, i.id`;

const OPEN_STATUSES = "('todo', 'in_progress', 'in_review', 'blocked')";

const OPEN = selectIssues(
  `(i.status in ${OPEN_STATUSES} or i.status in ('backlog', 'cancelled') and i.id in (
    select e.issue_id from public.issue_relations e join public.issues i on i.id = e.related_issue_id
    where e.company_id = $1 and e.type = 'blocks' and i.status in ${OPEN_STATUSES} and ${IS_VISIBLE}))`,
  "$2",
);

const LISTED = selectIssues(`i.id = ${LISTED_IDS}`, "$3");

type IssueRow = [
  id: string,
  identifier: string | null,
  title: string,
  status: string,
  statusVersion: number,
  priority: Tracker.Priority,
  assigneeAgentId: string | null,
  assigneeUserId: string | null,
  parent: string | null,
  createdAt: number,
  updatedAt: number,
  startedAt: number | null,
  blockedBy: string[] | null,
  blockerResolvedAt: number | null,
  assigneeCommentedAt: number | null,
  personCommentedAt: number | null,
  approvalPending: boolean,
  reviewer: { agentId?: string | null; userId?: string | null } | null,
  nextCheckAt: number | null,
  liveRun: RunRow | null,
  lastRun: RunRow | null,
  recentRuns: number,
];

export async function openIssues(company: Company, runsSince: bigint) {
  const issues = await read(company, OPEN, String(runsSince));
  const open = new Set(issues.map(({ id }) => id));
  for (const id of company.workedAt.keys()) if (!open.has(id)) company.workedAt.delete(id);
  return issues;
}

export function issuesById(company: Company, ids: string[], runsSince: bigint) {
  return read(company, LISTED, idList(ids), String(runsSince));
}

async function read(company: Company, sql: string, ...parameters: string[]) {
  const [rows] = await Promise.all([
    company.query<{ issue: IssueRow }>(sql, ...parameters),
    noteRecentWork(company),
  ]);
  return rows.map(({ issue }) => toIssue(issue, company.workedAt.get(issue[0]) ?? 0n));
}

function toIssue(row: IssueRow, workedAt: bigint): Tracker.Issue {
  // prettier-ignore
  const [
    id, identifier, title, status, statusVersion, priority,
    assigneeAgentId, assigneeUserId, parent, createdAt, updatedAt, startedAt,
    blockedBy, blockerResolvedAt, assigneeCommentedAt, personCommentedAt,
    approvalPending, reviewer, nextCheckAt, liveRun, lastRun, recentRuns,
  ] = row;
  const editedAt = instant(updatedAt);
  return {
    id,
    identifier: identifier ?? id,
    title,
    status: toStatus(status),
    statusVersion,
    priority,
    assignee: toParty(assigneeAgentId, assigneeUserId),
    parent: parent ?? undefined,
    createdAt: instant(createdAt),
    updatedAt: workedAt > editedAt ? workedAt : editedAt,
    startedAt: optionalInstant(startedAt),
    blockedBy: blockedBy ?? [],
    blockerResolvedAt: optionalInstant(blockerResolvedAt),
    assigneeCommentedAt: optionalInstant(assigneeCommentedAt),
    personCommentedAt: optionalInstant(personCommentedAt),
    approvalPending,
    reviewer: toParty(reviewer?.agentId, reviewer?.userId),
    nextCheckAt: optionalInstant(nextCheckAt),
    liveRun: liveRun ? toRun(liveRun) : undefined,
    lastRun: lastRun ? toRun(lastRun) : undefined,
    recentRuns,
  };
}
