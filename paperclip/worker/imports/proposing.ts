import type { Issue } from "@paperclipai/plugin-sdk";
import type { Company } from "../company.ts";
import { written } from "../errors.ts";
import type { Proposing, Served } from "../wit.ts";
import { COMPANY, idList, LISTED_IDS, uuid } from "./rows.ts";
import { HAS_EXECUTED, toCount, TOKENS } from "./runs.ts";
import { COMMENTING_AGENT, IS_OF_A_FAILED_RUN } from "./tracker/comments.ts";
import { ANALYSIS_ORIGIN, IS_VISIBLE, toParty, toStatus } from "./tracker/fields.ts";
import { FILED, toFiled } from "./tracker/filed.ts";

const runsOn = (issue: string) => `public.heartbeat_runs r
  where r.company_id = ${COMPANY} and r.context_snapshot->>'issueId' = ${issue}::text`;

const FOLLOWED = `
  select i.id, i.title, i.description, i.status, i.status_version, i.assignee_agent_id,
    i.assignee_user_id, runs.latest, runs.has_run, runs.tokens
  from public.issues i, lateral (
    select bool_or(${HAS_EXECUTED}) as has_run, sum(${TOKENS}) as tokens,
      (array_agg(json_build_object('id', r.id, 'agent', r.agent_id) order by r.created_at desc))[1]
        as latest
    from ${runsOn("i.id")}) runs
  where i.company_id = ${COMPANY} and i.id = ${LISTED_IDS} and ${IS_VISIBLE}`;

interface FollowedRow {
  id: string;
  title: string;
  description: string | null;
  status: string;
  status_version: number | string;
  assignee_agent_id: string | null;
  assignee_user_id: string | null;
  latest: Proposing.RunOfAgent | null;
  has_run: boolean | null;
  tokens: number | null;
}

const ANALYSES = `
  select id, identifier, status, "originId" from (
    select i.id, i.identifier, i.status, i.origin_id as "originId",
      row_number() over (order by i.created_at desc) as age
    from public.issues i
    where i.company_id = $1 and i.origin_kind = '${ANALYSIS_ORIGIN}' and ${IS_VISIBLE}
      and starts_with(i.origin_id, $2::text)) analyses
  where age = 1 or status not in ('done', 'cancelled')`;

const SUB_ISSUES = `${FILED} and (i.parent_id = $2::uuid or i.created_by_agent_id is not null
    and i.origin_run_id in (select r.id::text from ${runsOn("$2::uuid")}))
  order by i.created_at`;

const COMMENTS = `
  select c.id, c.body from public.issue_comments c join public.issues i on i.id = c.issue_id
  where c.company_id = ${COMPANY} and c.issue_id = $2 and c.deleted_at is null and ${IS_VISIBLE}
    and ${COMMENTING_AGENT} = $3 and not ${IS_OF_A_FAILED_RUN}
  order by c.created_at limit 50`;

export function proposing(company: Company): Served<typeof Proposing> {
  return {
    async followedIssues(ids) {
      return (await company.query<FollowedRow>(FOLLOWED, idList(ids))).map(toFollowed);
    },

    async createAnalysis({ title, description, project, agent, mark }) {
      const created = company.paperclip.issues.create({
        ...{ companyId: company.id, title, description, status: "todo" },
        ...{ projectId: project && uuid(project), assigneeAgentId: uuid(agent) },
        ...{ originKind: ANALYSIS_ORIGIN, originId: mark },
      });
      return toAnalysis(await written(created));
    },

    async describe(id, description) {
      await written(company.paperclip.issues.update(uuid(id), { description }, company.id));
    },

    analysisIssues: async (markStart) =>
      (await company.query<Issue>(ANALYSES, markStart)).map(toAnalysis),

    async subIssues(id) {
      const issues = await company.query<Issue>(SUB_ISSUES, uuid(id));
      return issues.map((it) => ({ issue: toFiled(it), author: it.createdByAgentId ?? undefined }));
    },

    commentsBy: (id, agent) => company.query<Proposing.Comment>(COMMENTS, uuid(id), uuid(agent)),
  };
}

function toFollowed(row: FollowedRow): Proposing.FollowedIssue {
  return {
    id: row.id,
    title: row.title,
    description: row.description ?? "",
    status: toStatus(row.status),
    statusVersion: Number(row.status_version),
    assignee: toParty(row.assignee_agent_id, row.assignee_user_id),
    latestRun: row.latest ?? undefined,
    hasRun: row.has_run ?? false,
    tokens: toCount(row.tokens ?? 0),
  };
}

function toAnalysis({ id, identifier, status, originId }: Issue): Proposing.AnalysisIssue {
  return { id, identifier: identifier ?? id, status: toStatus(status), mark: originId ?? "" };
}
