/** A company in which every open issue has been stalled for six hours, for one of eight causes. */

import type { Company } from "../sandbox/company.ts";
import { until } from "../sandbox/wait.ts";

export const PAST_RUNS = 100_000;
const CLOSED_ISSUES = 2_000;
const RUNS_OF_AN_OPEN_ISSUE = 3;

/** The cause of issue number `n` is at `n % 10`. */
export const CAUSES = [
  ...["silent", "silent", "silent", "never-started", "no-reviewer"],
  ...["parked", "dead-blocker", "agent-unavailable", "failing", "on-hold"],
];

const IS_OPEN = "i.company_id = $1 and i.status not in ('done', 'cancelled')";
const CAUSE = `('{${CAUSES.join()}}'::text[])[1 + i.issue_number % 10]`;
const agentsNamed = (name: string) =>
  `array(select id from agents where company_id = $1 and name like '${name} %')`;

// Each statement takes the company as $1.
const issues = (count: number, status: string, after: number) => `
  insert into issues (company_id, issue_number, identifier, title, description, status,
    assignee_agent_id, project_id, created_at, started_at, updated_at)
  select c.id, i.issue_number, c.issue_prefix || '-' || i.issue_number,
    'Move the billing export to the new queue, part ' || i.issue_number,
    repeat('What to do, why it matters and how to tell that it is done. ', 10), ${status},
    case ${CAUSE} when 'agent-unavailable' then (${agentsNamed("Paused")})[1 + i.issue_number / 10 % 2]
      when 'failing' then (${agentsNamed("Failing")})[1 + i.issue_number / 10 % 2]
      else (${agentsNamed("Agent")})[1 + i.issue_number % 16] end,
    case ${CAUSE} when 'on-hold' then (select id from projects where company_id = $1) end,
    now() - interval '12 hours', now() - interval '11 hours', now() - interval '6 hours'
  from companies c, generate_series(${after + 1}, ${after + count}) i(issue_number) where c.id = $1`;

const OPEN_STATUS = `case ${CAUSE} when 'never-started' then 'todo' when 'no-reviewer' then 'in_review'
  when 'parked' then 'blocked' else 'in_progress' end`;

const THRICE = `issues i, generate_series(0, ${RUNS_OF_AN_OPEN_ISSUE - 1}) k,
  lateral (select now() - interval '6 hours' - k * interval '2 hours' as at) past
  where ${IS_OPEN} and ${CAUSE} <> 'never-started'`;

const FAILS = `${CAUSE} = 'failing'`;

const HISTORY = [
  // Copies of a real run, whose context and result are most of a row's bytes.
  `insert into heartbeat_runs (company_id, agent_id, status, error_code, error, created_at, started_at,
    last_output_at, finished_at, usage_json, result_json, context_snapshot)
  select i.company_id, i.assignee_agent_id, case when ${FAILS} then 'failed' else 'succeeded' end,
    case when ${FAILS} then 'claude_auth_required' end, case when ${FAILS} then 'Authentication required' end,
    at - interval '3 minutes', at - interval '3 minutes', at, at, model.usage_json, model.result_json,
    model.context_snapshot || jsonb_build_object('issueId', i.id, 'taskId', i.id, 'taskKey', i.id)
  from (select * from heartbeat_runs where company_id = $1 limit 1) model, ${THRICE}`,
  `insert into heartbeat_runs (company_id, agent_id, status, created_at, started_at, finished_at,
    usage_json, context_snapshot)
  select $1, closed.agents[1 + n % ${CLOSED_ISSUES}], 'succeeded', at, at, at, '{"inputTokens": 1000}',
    jsonb_build_object('issueId', closed.ids[1 + n % ${CLOSED_ISSUES}])
  from (select array_agg(id) as ids, array_agg(assignee_agent_id) as agents from issues
      where company_id = $1 and status = 'done') closed,
    generate_series(1, ${PAST_RUNS} - (select count(*) from heartbeat_runs where company_id = $1)) n,
    lateral (select now() - interval '1 day' - n * interval '1 minute' as at) past`,
  `insert into issue_comments (company_id, issue_id, author_type, author_agent_id, body, created_at)
  select i.company_id, i.id, 'agent', i.assignee_agent_id,
    repeat('What I found and what comes next. ', 10), at from ${THRICE}`,
  `insert into activity_log (company_id, actor_type, actor_id, action, entity_type, entity_id, created_at)
  select i.company_id, 'agent', i.assignee_agent_id, 'issue.comment_added', 'issue', i.id, at from ${THRICE}`,
  // Ten issues wait on each cancelled one.
  `insert into issue_relations (company_id, issue_id, related_issue_id, type)
  select $1, cancelled.ids[1 + i.issue_number / 10 % cardinality(cancelled.ids)], i.id, 'blocks'
  from issues i, (select array_agg(id) as ids from issues where company_id = $1 and status = 'cancelled') cancelled
  where ${IS_OPEN} and ${CAUSE} = 'dead-blocker'`,
  `update agents set status = 'paused' where id = any(${agentsNamed("Paused")})`,
  "update projects set paused_at = now() - interval '6 hours' where company_id = $1",
  "update companies set issue_counter = (select max(issue_number) from issues where company_id = $1) where id = $1",
];

/** Returns an agent that can run. No wake changes the number of stalls. */
export async function seedBacklog(company: Company, stalls: number) {
  const { paperclip } = company;
  const model = await company.agent("Model", { onWake: "finishes" });
  await company.issue("The real run's", { status: "todo", assigneeAgentId: model.id });
  await until("a real run has ended", async () =>
    (await company.runs()).some(({ status }) => status === "succeeded"),
  );
  await company.project("Paused");
  for (const [name, count] of Object.entries({ Agent: 16, Paused: 2, Failing: 2 })) {
    for (let number = 1; number <= count; number++) {
      await company.processAgent(`${name} ${number}`, {
        onWake: name === "Failing" ? "fails" : ({ update }) => update({ status: "todo" }),
      });
    }
  }

  await paperclip.sql(issues(stalls, OPEN_STATUS, 1), company.id);
  await paperclip.sql(issues(CLOSED_ISSUES, "'done'", 1 + stalls), company.id);
  await paperclip.sql(issues(stalls / 100, "'cancelled'", 1 + stalls + CLOSED_ISSUES), company.id);
  await paperclip.sql("analyze issues");
  for (const statement of HISTORY) await paperclip.sql(statement, company.id);
  // Or Postgres would do it by itself, in the middle of the measurement.
  await paperclip.sql("vacuum analyze");
  return model;
}
