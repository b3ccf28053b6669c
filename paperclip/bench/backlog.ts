/** A busy, healthy company: every issue has runs and comments, and none is due for anything. */

import type { Company } from "../sandbox/company.ts";
import { until } from "../sandbox/wait.ts";

const AGENTS = 20;

// Each statement takes the company as $1. Issues are 12 hours old, and last ran five minutes ago.
const ISSUES = `
  insert into issues (company_id, issue_number, identifier, title, description, status,
    assignee_agent_id, created_at, started_at, updated_at)
  select c.id, n + 1, c.issue_prefix || '-' || (n + 1), 'Move the billing export to the new queue, part ' || n,
    repeat('What to do, why it matters and how to tell that it is done. ', 10),
    (array['in_progress', 'in_progress', 'todo', 'in_review'])[1 + n % 4],
    (array(select id from agents where company_id = c.id))[1 + n % ${AGENTS}],
    now() - interval '12 hours', now() - interval '11 hours', now() - interval '5 minutes'
  from companies c, generate_series(1, $2::int) n where c.id = $1`;

const THRICE = `issues i, generate_series(0, 2) k,
  lateral (select now() - interval '5 minutes' - k * interval '2 hours' as at) past
  where i.company_id = $1 and i.status <> 'done'`;

const NEIGHBOURS =
  "i.company_id = $1 and o.company_id = $1 and o.issue_number = i.issue_number + 1";

const HISTORY = [
  // Copies of a real run, whose context and result are most of a row's bytes.
  `insert into heartbeat_runs (company_id, agent_id, status, created_at, started_at, last_output_at,
    finished_at, result_json, context_snapshot)
  select i.company_id, i.assignee_agent_id, 'succeeded', at - interval '3 minutes',
    at - interval '3 minutes', at, at, model.result_json,
    model.context_snapshot || jsonb_build_object('issueId', i.id, 'taskId', i.id, 'taskKey', i.id)
  from (select * from heartbeat_runs where company_id = $1 limit 1) model, ${THRICE}`,
  `insert into issue_comments (company_id, issue_id, author_type, author_agent_id, author_user_id, body, created_at)
  select i.company_id, i.id, case when k < 2 then 'agent' else 'user' end,
    case when k < 2 then i.assignee_agent_id end, case when k = 2 then 'local-board' end,
    repeat('What I found and what comes next. ', 10), at from ${THRICE}`,
  `insert into activity_log (company_id, actor_type, actor_id, action, entity_type, entity_id, created_at)
  select i.company_id, 'agent', i.assignee_agent_id, 'issue.comment_added', 'issue', i.id, at from ${THRICE}`,
  `insert into issue_relations (company_id, issue_id, related_issue_id, type)
  select i.company_id, o.id, i.id, 'blocks' from issues i, issues o
  where ${NEIGHBOURS} and i.issue_number % 10 = 0`,
  `update issues i set parent_id = o.id from issues o where ${NEIGHBOURS} and i.issue_number % 5 = 3`,
];

export async function seedBacklog(company: Company, issues: number) {
  const { paperclip } = company;
  const first = await company.agent("Agent 1", { onWake: "finishes" });
  for (let number = 2; number <= AGENTS; number++) await company.agent(`Agent ${number}`);
  await company.issue("The real run's", { status: "todo", assigneeAgentId: first.id });
  await until("a real run has ended", async () =>
    (await company.runs()).some(({ status }) => status === "succeeded"),
  );

  await paperclip.sql(ISSUES, company.id, issues);
  await paperclip.sql("analyze issues");
  for (const statement of HISTORY) await paperclip.sql(statement, company.id);
  // Or Postgres would do it by itself, in the middle of the measurement.
  await paperclip.sql("vacuum analyze");
}
