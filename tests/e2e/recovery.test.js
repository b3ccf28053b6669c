// The reaper in the real Paperclip, whose own recovery is running too.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { newCompany, paperclip, until } from "./harness/index.js";
import {
  headingsOfKiki,
  neglectedReview,
  QUICK,
  stallOf,
  sweepUntilWakes,
} from "./harness/recovery.js";

/** An issue whose wake was lost 67 hours ago, though its agent would finish it. */
async function lostWake(t, reaper) {
  const company = await newCompany(t);
  const ada = await company.agent("Ada", { onWake: "finishes" });
  const issue = await company.stalledIssue("Fix the checkout", ada);
  await company.backdate(issue, "67 hours");
  if (reaper) await company.configure({ reaper: { stageWarnAfter: "7d", ...reaper } });
  return { company, ada, issue };
}

const isDone = async (company, issue) => (await company.reread(issue)).status === "done";

test("a lost wake is recovered by one reminder, and an issue that is not yet quiet is left alone", async (t) => {
  const { company, ada, issue } = await lostWake(t, { mode: "act" });
  const recent = await company.stalledIssue("Assigned just now", ada);
  await company.runJob("heartbeat");
  await until("Ada has finished", () => isDone(company, issue));

  const [run] = await company.runs(issue);
  assert.equal(run.agentId, ada.id);
  assert.match(run.wakeReason, new RegExp(`^kiki: .*${issue.identifier}`, "s"));
  assert.deepEqual(await headingsOfKiki(company, issue), ["reminder 1 of 3"]);
  await company.runJobUntil(
    "heartbeat",
    "the recovery is counted",
    async () => (await company.status()).results.total.recoveries === 1,
  );
  assert.equal((await company.wakes()).length, 1);
  assert.deepEqual(await company.runs(recent), []);
});

test("a silent agent gets exactly three reminders across a plugin restart and a killed worker", async (t) => {
  const company = await newCompany(t);
  const issue = await neglectedReview(company);

  await sweepUntilWakes(company, issue, 1);
  await paperclip.kiki.restart();
  await sweepUntilWakes(company, issue, 2);
  await paperclip.kiki.killWorker();
  await company.runJobUntil(
    "heartbeat",
    "Kiki escalates",
    async () => (await stallOf(company, issue))?.escalated,
  );

  // Long enough for a fourth reminder to be due, if the count had been lost.
  await paperclip.kiki.killWorker();
  await company.backdate(issue, "1 hour");
  await company.runJob("heartbeat");
  assert.equal((await company.wakes(issue)).length, 3);
  assert.deepEqual(await headingsOfKiki(company, issue), [
    "reminder 1 of 3",
    "reminder 2 of 3",
    "reminder 3 of 3",
    "escalation",
  ]);
  assert.equal((await stallOf(company, issue)).nonResponses, 3);
  assert.partialDeepStrictEqual(await company.reread(issue), {
    status: "in_review",
    assigneeAgentId: issue.assigneeAgentId,
  });
});

test("after three reminders the issue goes to the lead, who is woken", async (t) => {
  const company = await newCompany(t);
  const lin = await company.agent("Lin", { role: "cto", onWake: "finishes" });
  // Paperclip would block an issue that is left in progress, but leaves one in `todo` alone.
  const bob = await company.agent("Bob", {
    reportsTo: lin.id,
    onWake: ({ update }) => update({ status: "todo" }),
  });
  const issue = await company.stalledIssue("Rotate the keys", bob);
  await company.configure({ reaper: QUICK });

  await company.runJobUntil("heartbeat", "Lin has finished", () => isDone(company, issue));
  const woken = (await company.wakes(issue)).map(({ assigneeAgentId }) => assigneeAgentId);
  assert.deepEqual(woken, [bob.id, bob.id, bob.id, lin.id]);
  assert.deepEqual((await headingsOfKiki(company, issue)).slice(2), [
    "reminder 3 of 3",
    "escalation",
  ]);
  assert.equal((await company.reread(issue)).assigneeAgentId, lin.id);
});

test("observing previews the reminders and the escalation, changes nothing, and spends none of act's", async (t) => {
  const { company, issue } = await lostWake(t, { stallAfter: "1s", stageWarnAfter: "1h" });
  const before = await company.reread(issue);
  await company.runJobUntil(
    "heartbeat",
    "Kiki would escalate",
    async () => (await stallOf(company, issue))?.escalated,
  );

  assert.partialDeepStrictEqual(await stallOf(company, issue), { nonResponses: 3 });
  assert.deepEqual(await company.kikiActivity(), []);
  assert.deepEqual([await company.comments(issue), await company.runs()], [[], []]);
  assert.deepEqual(await company.reread(issue), before);

  await company.configure({ reaper: { mode: "act", stageWarnAfter: "7d" } });
  await company.runJob("heartbeat");
  assert.deepEqual(await headingsOfKiki(company, issue), ["reminder 1 of 3"]);
});

test("companies are kept apart: their modes, their stalls and their failures", async (t) => {
  const [broken, observed, unsaved] = [
    await lostWake(t, { mode: "observe" }),
    await lostWake(t, { mode: "observe" }),
    await lostWake(t),
  ];
  await broken.company.runJob("heartbeat");
  const newer = { text: '{"version":999}' };
  const ofBroken = "scope_id = $1 and state_key = 'reaper'";
  await paperclip.sql(`delete from plugin_state where ${ofBroken}`, broken.company.id);
  await paperclip.sql(
    `insert into plugin_state (plugin_id, scope_kind, scope_id, state_key, value_json)
    select id, 'company', $1, 'reaper', $2 from plugins where plugin_key = 'kiki'`,
    broken.company.id,
    newer,
  );
  await broken.company.configure({ reaper: { mode: "act" } });
  const acting = await lostWake(t, { mode: "act" });

  const { status, error } = await paperclip.kiki.runJob("heartbeat");
  assert.equal(status, "failed");
  assert.match(error, new RegExp(`^Acme \\(${broken.company.id}\\): .*newer[^\\n]*$`));
  await until("the acting company's issue is done", () => isDone(acting.company, acting.issue));
  for (const { company } of [broken, observed, unsaved]) {
    assert.deepEqual([await company.kikiActivity(), await company.runs()], [[], []]);
  }
  const [{ value_json }] = await paperclip.sql(
    `select value_json from plugin_state where ${ofBroken}`,
    broken.company.id,
  );
  assert.deepEqual(value_json, newer);

  const stalled = async ({ company }) =>
    (await company.status()).stalls.map(({ issueId }) => issueId);
  assert.deepEqual(await stalled(observed), [observed.issue.id]);
  assert.deepEqual(await stalled(unsaved), [unsaved.issue.id]);
  assert.partialDeepStrictEqual(await unsaved.company.status(), {
    settingsSaved: false,
    lastSweepAt: null,
  });
  const foreignWake = observed.company.route("POST", "/issues/wake", { issueId: unsaved.issue.id });
  await assert.rejects(foreignWake, { status: 404 });
});

test("a route knows no company that Paperclip does not", async (t) => {
  const { id } = await newCompany(t);
  for (const companyId of [randomUUID(), id.toUpperCase(), "acme"]) {
    const asked = paperclip.api("GET", `/plugins/kiki/api/status?companyId=${companyId}`);
    await assert.rejects(asked, { status: 404, message: /no company with that id/ });
  }
});

test("an invalid setting stops the reaper, and the test button and the status name it", async (t) => {
  const { company } = await lostWake(t, { mode: "act", stallAfter: "soon" });
  const press = (reaper) =>
    company.api("POST", "/plugins/kiki/config/test", {
      companyId: company.id,
      configJson: { reaper },
    });

  const refusal = await press({ mode: "act", stallAfter: "soon" });
  assert.equal(refusal.valid, false);
  assert.match(refusal.message, /reaper\.stallAfter/);
  const warning = await press({ stallAfter: "90s" });
  assert.equal(warning.valid, true);
  assert.match(warning.message, /reaper\.stallAfter/);
  assert.deepEqual(await press({ mode: "act" }), { valid: true });

  await paperclip.kiki.runJob("heartbeat");
  const { problems, checks } = await company.status();
  assert.match(problems.join(), /reaper\.stallAfter/);
  assert.match(checks.find(({ name }) => name === "Logins").detail, /any local process.*approve/);
  assert.deepEqual(await company.kikiActivity(), []);
});
