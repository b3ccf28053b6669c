// How the worker takes requests and jobs in the real Paperclip.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import manifest from "../../dist/kiki/manifest.js";
import { apiAt } from "../../paperclip/sandbox/api.ts";
import { startSilentSlack } from "../../paperclip/sandbox/silent-slack.ts";
import { newCompany, paperclip, until } from "./harness/index.js";

test("a request that names a run is refused on every route of the board's, even without logins", async (t) => {
  const company = await newCompany(t);
  const ada = await company.agent("Ada");
  const [own, foreign] = [await company.seedRun(ada), await (await newCompany(t)).seedRun(ada)];
  const ask = (runId, { method, path }) =>
    apiAt(paperclip.url, { "x-paperclip-run-id": runId })(
      method,
      `/plugins/kiki/api${path}?companyId=${company.id}`,
      { companyId: company.id },
    );

  const ofTheBoard = manifest.apiRoutes.filter(({ auth }) => auth === "board");
  assert.ok(ofTheBoard.length > 10);
  for (const route of ofTheBoard) {
    await assert.rejects(ask(own.id, route), { status: 403, message: /an agent's run/ });
  }
  const guidance = { method: "GET", path: "/guidance" };
  for (const runId of [foreign.id, randomUUID(), "1'; --"]) {
    await assert.rejects(ask(runId, guidance), { status: 403, message: /does not have/ });
  }
  await assert.rejects(
    company.route("GET", "/guidance"),
    { status: 400 },
    "the board must name an agent",
  );
  assert.equal(typeof (await ask(own.id, guidance)).text, "string");
});

test("a company's page answers while its job waits for a Slack that hangs", async (t) => {
  const slack = await startSilentSlack();
  t.after(() => slack.stop());
  const company = await newCompany(t);
  await company.configure({ reaper: { mode: "act" }, slack: await slack.settings(company) });

  const job = paperclip.kiki.runJob("proposals");
  await until("Kiki waits for Slack", slack.open);
  assert.equal((await company.status()).settingsSaved, true);
  assert.deepEqual([slack.open(), slack.calls()], [1, 1]);
  slack.stop();
  await job;
});

test("a damaged list of companies is rebuilt from those that have settings", async (t) => {
  const [saved, unsaved] = [await newCompany(t), await newCompany(t)];
  await saved.configure({ reaper: { mode: "observe" } });
  await paperclip.sql(
    `update plugin_state set value_json = '{"ids":7}' where state_key = 'companies'`,
  );
  await paperclip.kiki.killWorker();

  await saved.runJob("heartbeat");
  assert.ok((await saved.status()).lastSweepAt);
  assert.equal((await unsaved.status()).lastSweepAt, null);
});
