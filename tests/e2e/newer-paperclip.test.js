// What later versions of Paperclip leave in their tables, seeded into the tested one.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { incidentsOf, press } from "../../paperclip/sandbox/remedies.ts";
import { newCompany, paperclip } from "./harness/index.js";
import { companyIn, quietIssue } from "./harness/page.js";
import { importsOf, installProbe } from "./harness/probe.js";
import { stallOf } from "./harness/recovery.js";

after(await installProbe(paperclip));

const result_json = { executionRecovery: { providerWorkStarted: false } };

/** How a run that only waits ends, and the reason that its retry gives. */
const WAITS = [
  [{ status: "cancelled", error_code: "provider_limit_wait", result_json }],
  [{ status: "cancelled", error_code: "ai_connection_pool_exhausted" }, "ai_connection_pool_wait"],
  [{ status: "cancelled", error_code: "a_wait_of_next_year", result_json }],
  [{ status: "failed", error_code: "runner_revision_mismatch" }, "runner_revision_wait"],
  [{ status: "failed", error_code: "storage_unavailable" }, "storage_unavailable_wait"],
];

/** A dozen runs that end alike, each the retry of the last, and a retry that is still to come. */
async function retriedOften(company, [ending, scheduled_retry_reason]) {
  const agent = await company.agent(ending.error_code);
  const issue = await quietIssue(company, ending.error_code, agent);
  let retry = {};
  for (let minutes = 48; minutes > 0; minutes -= 4) {
    const at = new Date(Date.now() - minutes * 60_000);
    const times = { created_at: at, started_at: at, finished_at: at };
    const { id } = await company.seedRun(agent, issue, { ...ending, ...times, ...retry });
    retry = { retry_of_run_id: id, scheduled_retry_reason };
  }
  await company.seedRun(agent, issue, {
    ...{ ...retry, status: "scheduled_retry", started_at: null, finished_at: null },
    scheduled_retry_at: new Date(Date.now() + 600_000),
  });
  return issue;
}

test("runs that only wait are no failures and no loop, and get no reminder", async (t) => {
  const company = await companyIn(t, "act");
  const { tracker, agents } = importsOf(company);
  const issues = await Promise.all(WAITS.map((wait) => retriedOften(company, wait)));
  for (const { id, title } of issues) {
    assert.partialDeepStrictEqual((await tracker.issues([id], 0n))[0], {
      lastRun: undefined,
      putOff: { state: "cancelled", errorCode: title, startedAt: undefined },
      recentRuns: 0,
      failedInARow: 0,
    });
  }
  assert.deepEqual(
    (await agents.all()).flatMap(({ latestRuns }) => latestRuns),
    [],
  );

  await company.runJob("heartbeat");
  assert.deepEqual(await company.wakes(), []);
  for (const issue of issues) {
    assert.equal((await stallOf(company, issue))?.cause, "waiting", issue.title);
  }
});

test("a run that Paperclip's restart cut short executed, and failed only if it is not retried", async (t) => {
  const company = await newCompany(t);
  const issue = await retriedOften(company, [
    { status: "interrupted", error_code: "server_shutdown_interrupted" },
    "server_restart",
  ]);
  const read = async () => (await importsOf(company).tracker.issues([issue.id], 0n))[0];
  assert.partialDeepStrictEqual(await read(), {
    lastRun: { state: "cancelled", stoppedByPerson: false },
    putOff: undefined,
    recentRuns: 12,
    failedInARow: 0,
  });
  await paperclip.sql(
    "delete from heartbeat_runs where company_id = $1 and status = 'scheduled_retry'",
    company.id,
  );
  assert.partialDeepStrictEqual(await read(), { lastRun: { state: "failed" }, failedInARow: 1 });
});

/** Gives agents a lifecycle for one test, and returns what moves an agent in it. */
async function withLifecycles(t) {
  t.after(() => paperclip.sql("alter table agents drop column if exists lifecycle_state"));
  await paperclip.sql("alter table agents add column if not exists lifecycle_state text");
  return ({ id }, state, status = "paused") =>
    paperclip.sql(
      "update agents set lifecycle_state = $2, status = $3 where id = $1",
      ...[id, state, status],
    );
}

test("an agent's lifecycle says more than its status, and only a paused one can be resumed", async (t) => {
  const [company, move] = [await companyIn(t, "act"), await withLifecycles(t)];
  const ada = await company.agent("Ada");
  for (const [state, availability] of Object.entries({
    ...{ preparing: "starting", verifying: "starting", resuming: "starting" },
    ...{ pausing: "paused", paused: "paused", cleaning_up: "terminated", hibernating: "unknown" },
  })) {
    await move(ada, state);
    assert.equal((await importsOf(company).agents.all())[0].availability, availability, state);
  }

  await move(ada, "verifying");
  await quietIssue(company, "The new hire's work", ada);
  await company.runJob("heartbeat");
  const [{ cause, remedies }] = await incidentsOf(company);
  assert.equal(cause, "agent-unavailable");
  assert.ok(!remedies.some(({ id }) => id === "resume"));
});

test("a resume that takes its time stays one fix, and restarts the work", async (t) => {
  const [company, move] = [await companyIn(t, "act"), await withLifecycles(t)];
  const ada = await company.agent("Ada", { onWake: "finishes" });
  await move(ada, "paused");
  const issues = [await quietIssue(company, "One", ada), await quietIssue(company, "Two", ada)];
  await company.runJob("heartbeat");
  const [incident] = await incidentsOf(company);

  // The page's call of Resume returns while the agent still shows as paused.
  const slowly = {
    api: (...call) => company.api(...call).finally(() => move(ada, "resuming")),
    route: (...call) => company.route(...call),
  };
  const started = await press(slowly, incident, { remedy: "resume" });
  assert.equal(started.state, "working", started.detail);
  await company.runJob("heartbeat");
  assert.deepEqual(
    (await incidentsOf(company)).map(({ id, mend }) => [id, mend.state]),
    [[incident.id, "working"]],
  );

  await move(ada, "ready", "idle");
  const ended = await company.runJobUntil("heartbeat", "the fix has ended", async () => {
    const [latest] = (await company.route("GET", "/results")).mends;
    return latest.state !== "working" && latest;
  });
  assert.equal(ended.state, "mended", ended.detail);
  for (const issue of issues) await company.becomes(issue, "done");
});

test("a refusal that Kiki has no words for is quoted, and is no ignored reminder", async (t) => {
  const company = await newCompany(t);
  const ada = await company.agent("Ada");
  const issue = await company.stalledIssue("Refused", ada);
  // A budget that is spent while nothing is paused shows nowhere but in the answer to a wake.
  await paperclip.sql(
    `with policy as (insert into budget_policies (company_id, scope_type, scope_id, window_kind, amount)
      values ($1, 'company', $1, 'lifetime', 1))
    insert into cost_events (company_id, agent_id, provider, model, cost_cents, occurred_at)
      values ($1, $2, 'test', 'none', 5, now())`,
    ...[company.id, ada.id],
  );
  const isParked = async () => (await company.reread(issue)).status === "blocked";
  await company.hurryUntil("Paperclip's own recovery parks it", isParked);
  await company.backdate(issue, "3 hours");
  await company.configure({ reaper: { mode: "act", recoverParked: true } });
  await company.runJob("heartbeat");
  assert.partialDeepStrictEqual(await stallOf(company, issue), { reminders: 0, nonResponses: 0 });
  const { journal } = await company.route("GET", "/history", { issueId: issue.id });
  assert.match(
    journal.map(({ text }) => text).join("\n"),
    /did not admit reminder 1.*Company cannot start new work because its budget hard-stop is/,
  );
});

for (const [change, undo, named] of [
  [
    "issue_comments rename derived_author_agent_id to gone",
    "issue_comments rename gone to derived_author_agent_id",
    "the column issue_comments.derived_author_agent_id",
  ],
  ["issue_approvals rename to gone", "gone rename to issue_approvals", "the table issue_approvals"],
]) {
  test(`the checklist names ${named} when it is missing, and the tested version`, async (t) => {
    const company = await companyIn(t, "observe");
    const problems = async () => (await company.route("GET", "/checklist")).problems;
    await paperclip.sql(`alter table ${change}`);
    try {
      await paperclip.kiki.runJob("heartbeat");
      const said = (await problems()).join("\n");
      assert.ok(said.includes(`lacks ${named}. `), said);
      assert.match(said, /tested with Paperclip 2026\.\d+/);
    } finally {
      await paperclip.sql(`alter table ${undo}`);
    }
    await company.runJob("heartbeat");
    assert.deepEqual(await problems(), []);
  });
}
