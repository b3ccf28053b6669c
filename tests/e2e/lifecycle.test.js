// Installing, upgrading and restarting, on a server of this file's own.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { freePort, fromXtask, SERVER_USER } from "../../paperclip/sandbox/machine.ts";
import { newServer, newSlack, until } from "./harness/index.js";
import { headingsOfKiki, neglectedReview, stallOf, sweepUntilWakes } from "./harness/recovery.js";

const install = (url, dir) =>
  promisify(execFile)(fromXtask("KIKI_XTASK"), ["install", "--url", url, "--dir", dir]);

test("Kiki keeps its counts, settings and secrets through upgrades and a server restart", async (t) => {
  const server = await newServer(t);
  const plugins = join(server.home, ".paperclip/plugins");
  await server.installKiki();
  const slack = await newSlack(t, { people: [], channels: ["alerts"] });
  const company = await server.createCompany("Acme");
  const botToken = await company.secret(slack.botToken);
  const issue = await neglectedReview(company, {
    slack: { apiUrl: slack.apiUrl, botToken, alertChannel: "alerts" },
  });
  await sweepUntilWakes(company, issue, 1);

  await t.test("an install replaces the one from the tarball", async () => {
    assert.match((await install(server.url, plugins)).stdout, /^Upgraded Kiki/);
    assert.equal((await server.api("GET", "/plugins/kiki")).packagePath, join(plugins, "kiki"));
    assert.ok((await stallOf(company, issue)).nonResponses >= 1);
  });

  await t.test("the package carries the licences of its Rust and npm libraries", () => {
    const notices = readFileSync(join(plugins, "kiki/THIRD-PARTY-NOTICES"), "utf8");
    assert.match(notices, /^==== .*serde_json-1/m);
    assert.match(notices, /^==== .*@slack\/socket-mode.*\n\n.*MIT/m);
  });

  await t.test("after a restart the schedule sends the next reminder by itself", async () => {
    await until("the runs have ended", async () =>
      (await company.runs()).every(({ status }) => status === "succeeded"),
    );
    await server.stop();
    const restartedAt = new Date();
    await server.start();
    const hasActed = async () => (await company.kikiActivity(issue)).at(-1).createdAt > restartedAt;
    await until("Kiki acts again", hasActed, { timeoutMs: 180_000 });
    // Paperclip refuses to trigger a job that was running when it stopped.
    await server.sql("delete from plugin_job_runs where created_at < $1", restartedAt);
  });

  await t.test("an install replaces an earlier install, and the count ends at three", async () => {
    assert.match((await install(`${server.url}/`, plugins)).stdout, /^Upgraded Kiki/);
    await company.runJobUntil("heartbeat", "Slack hears of the escalation", async () =>
      (await slack.history("alerts")).some(({ text }) => text.includes(issue.identifier)),
    );
    await company.runJobUntil(
      "heartbeat",
      "Kiki escalates",
      async () => (await stallOf(company, issue))?.escalated,
    );
    assert.deepEqual(await headingsOfKiki(company, issue), [
      "reminder 1 of 3",
      "reminder 2 of 3",
      "reminder 3 of 3",
      "escalation",
    ]);
  });

  await t.test("the token is in no log, state or status", async () => {
    const stored = await server.sql(
      `select value_json::text from plugin_state union all select config_json::text from plugin_config
      union all select error from plugin_job_runs union all select details::text from activity_log`,
    );
    assert.ok(
      !JSON.stringify([stored, await company.status(), server.log()]).includes(slack.botToken),
    );
  });

  const skip = !SERVER_USER && "only root can make a folder that the server cannot read";
  await t.test(
    "a folder that Paperclip cannot read leaves the running Kiki as it is",
    { skip },
    async (t) => {
      const [worker, folder] = [
        await server.kiki.ready(),
        mkdtempSync(join(tmpdir(), "kiki-private-")),
      ];
      t.after(() => rmSync(folder, { recursive: true }));
      await assert.rejects(install(server.url, folder), { code: 1, stderr: /left as it is/ });
      assert.deepEqual([await server.kiki.ready(), readdirSync(folder)], [worker, []]);
    },
  );

  await t.test("after a purge an install starts afresh", async () => {
    await server.api("DELETE", "/plugins/kiki?purge=true");
    assert.match((await install(server.url, plugins)).stdout, /^Installed Kiki/);
    assert.partialDeepStrictEqual(await company.status(), {
      settingsSaved: false,
      lastSweepAt: null,
    });
  });
});

test("with no Paperclip at the address, an install says so and writes nothing", async () => {
  const [url, folder] = [
    `http://127.0.0.1:${await freePort()}`,
    join(tmpdir(), `kiki-unused-${process.pid}`),
  ];
  await assert.rejects(install(url, folder), { code: 1, stderr: /no Paperclip answers at/ });
  assert.equal(existsSync(folder), false);
});
