// The steps of docs/install.md, from the released package to this one, on a Paperclip with logins.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { fromXtask } from "../../paperclip/sandbox/machine.ts";
import { httpsInFrontOf, privateCertificate } from "../../paperclip/sandbox/network.ts";
import { incidentsOf, press } from "../../paperclip/sandbox/remedies.ts";
import { FAILED_FOR_GOOD } from "./harness/stuck.js";
import { button, newTab } from "./harness/browser.js";
import { admin, newCompany, newSlack, operator, paperclip } from "./harness/logins.js";

const RELEASED = join(import.meta.dirname, "../released/paperclip-plugin-kiki-0.2.0.tgz");
const run = promisify(execFile);

function paperclipai(...args) {
  const program = join(fromXtask("KIKI_PAPERCLIP"), "node_modules/paperclipai/dist/index.js");
  const env = {
    HOME: paperclip.folder(),
    PAPERCLIP_API_URL: paperclip.url,
    PAPERCLIP_API_KEY: admin.key,
    PAPERCLIP_TELEMETRY_DISABLED: "1",
    PAPERCLIP_UPDATE_CHECK: "0",
  };
  return run(process.execPath, [program, ...args], { env, cwd: env.HOME });
}

function xtaskInstall(url, env, ...flags) {
  const args = ["install", "--url", url, "--dir", join(paperclip.home, ".paperclip/plugins")];
  return run(fromXtask("KIKI_XTASK"), [...args, ...flags], { env: { ...process.env, ...env } });
}

async function proposes({ api, companyId }) {
  const rationale = "Each search reads the whole table of orders, and gets slower every week.";
  const proposal = { title: "Index the orders", rationale, paths: ["src/db.rs"] };
  await api("POST", "/plugins/kiki/api/proposals", { companyId, ...proposal });
}

const overridesOf = async (company, issue) =>
  (await company.reread(issue)).assigneeAdapterOverrides.adapterConfig;

const incidentOf = async (company, { id }) =>
  (await incidentsOf(company)).find(({ issueIds }) => issueIds.includes(id));

const fixEnded = (company, remedy) =>
  company.runJobUntil("heartbeat", `the fix ${remedy} has ended`, async () => {
    const { mends } = await company.route("GET", "/results");
    return mends.find((mend) => mend.remedy === remedy && mend.state !== "working");
  });

/** A company in which people have pressed a fresh session, a brake, and a resume that is half done. */
async function fixesAtWork(t) {
  const company = await newCompany(t, "Mending");
  const [ada, bob, cleo] = await Promise.all(
    ["Ada", "Bob", "Cleo"].map((name) => company.agent(name, { onWake: "finishes" })),
  );
  const overriding = (adapterConfig) => ({ assigneeAdapterOverrides: { adapterConfig } });
  const refreshed = await company.stalledIssue("Too long", ada, overriding({ model: "small" }));
  const byHand = await company.issue("A person's choice", overriding({ mode: "oneshot" }));
  const braked = await company.stalledIssue("Loops", bob, { status: "todo" });
  for (let runs = 0; runs < 3; runs++) {
    await company.seedRun(ada, refreshed, { ...FAILED_FOR_GOOD, error: "Prompt is too long" });
    await company.seedRun(bob, braked, { usage_json: { inputTokens: 100 } });
  }
  await company.api("POST", `/agents/${cleo.id}/pause`);
  const resumed = [
    await company.stalledIssue("One", cleo),
    await company.stalledIssue("Two", cleo),
  ];
  for (const issue of resumed) await company.backdate(issue, "3 hours");
  // One wake an hour is too few for both of Cleo's issues.
  await company.configure({ reaper: { mode: "act", loopRuns: 3, wakesPerHour: 1 } });
  await company.runJob("heartbeat");

  for (const [remedy, issue] of [
    ["fresh-session", refreshed],
    ["brake", braked],
    ["resume", resumed[0]],
  ]) {
    const mend = await press(company, await incidentOf(company, issue), { remedy });
    assert.equal(mend.state, "working", mend.detail);
  }
  await company.becomes(refreshed, "done");
  await company.runJob("heartbeat");
  assert.deepEqual(await overridesOf(company, refreshed), { model: "small", mode: "oneshot" });
  assert.equal((await company.reread(braked)).blockedBy.length, 1);
  assert.ok((await company.wakes()).length < resumed.length);
  return { company, refreshed, byHand, braked, resumed };
}

/** A company with one rule that was edited and approved, one dismissed, and one candidate. */
async function reviewedRules(t) {
  const company = await newCompany(t, "Guided");
  const ada = await company.agent("Ada");
  const { id } = await company.issue("Add a date picker", { assigneeAgentId: ada.id });
  const body = "Never deploy on Fridays. Never force-push. Always test against ci.example.com.";
  await company.api("POST", `/issues/${id}/comments`, { body });
  await company.configure({ guidance: { enabled: true, learnFromComments: true } });
  await company.runJob("signals");
  const { conventions } = await company.route("GET", "/profile");
  for (const [word, review] of [
    ["Fridays", { action: "approve", text: "No deploys after Thursday." }],
    ["force-push", { action: "dismiss" }],
  ]) {
    const { id } = conventions.find(({ text }) => text.includes(word));
    await company.route("POST", "/conventions/review", { id, ...review });
  }
  return async function reviews() {
    await company.runJob("signals");
    const { conventions, agents } = await company.route("GET", "/profile");
    const states = conventions.map(({ id, state, text, count }) => [id, state, text, count].join());
    return {
      states: states.toSorted(),
      told: agents.map(({ delivery, text }) => [delivery, text]),
    };
  };
}

test("the released Kiki upgrades with its settings and state", async (t) => {
  await paperclip.installKiki(RELEASED);
  await paperclip.stopSchedule();
  const company = await newCompany(t, "Veteran");
  const slack = await newSlack(t, { people: ["alice"], channels: ["alerts", "proposals"] });
  const [ada, cleo] = [await company.agent("Ada"), await company.agent("Cleo")];
  await company.api("POST", `/agents/${cleo.id}/pause`);
  async function quiet(title, agent, fields) {
    const issue = await company.stalledIssue(title, agent, fields);
    await company.backdate(issue, "3 hours");
    return issue;
  }
  const reminded = await quiet("Review the checkout", ada, { status: "in_review" });
  const exempt = await quiet("Wait for the auditor", ada);
  await quiet("Import the catalogue", cleo);
  await company.project("Shop", { "src/db.rs": "" });
  await company.agent("Pia", { onWake: proposes });
  const botToken = await company.secret(slack.botToken);
  const settings = {
    reaper: { mode: "act", stallAfter: "1h", limit: 4 },
    slack: { apiUrl: slack.apiUrl, botToken, alertChannel: "#alerts" },
    proposals: {
      enabled: true,
      poAgentId: "Pia",
      projectId: "Shop",
      channel: "proposals",
      approvers: "*",
    },
  };
  await company.configure({});
  await company.route("POST", "/issues/exempt", { issueId: exempt.id });
  await company.configure(settings);
  await company.runJob("heartbeat");
  const incidentId = `agent:${cleo.id}`;
  await company.route("POST", "/incidents/snooze", { incidentId });
  await company.runJob("maintenance");
  await company.settle();
  await company.runJob("proposals");
  await company.runJob("heartbeat");

  const fixes = await fixesAtWork(t);
  const reviews = await reviewedRules(t);
  const reviewsBefore = await reviews();

  const config = `/plugins/kiki/config?companyId=${company.id}`;
  const saved = async () => (await company.api("GET", config)).configJson;
  async function kept() {
    const { exempt, incidents, journal, proposals, results, wakesLastHour } =
      await company.status();
    return {
      exempt: exempt.map(({ issueId, by, at }) => ({ issueId, by, at })),
      incidents: incidents.map(({ id, state, snoozedUntil }) => ({ id, state, snoozedUntil })),
      journal: journal.map(({ at, issueId, text }) => ({ at, issueId, text })),
      proposals: proposals.map(({ issueId, title, state }) => ({ issueId, title, state })),
      total: results.total,
      wakesLastHour,
      wakes: (await company.wakes(reminded)).length,
      posts: (await slack.history("alerts")).map(({ ts }) => ts),
    };
  }
  const before = await kept();
  assert.partialDeepStrictEqual(before, {
    exempt: [{ issueId: exempt.id }],
    incidents: [{ id: incidentId, state: "snoozed" }],
    journal: [{ issueId: reminded.id }],
    proposals: [{ state: "pending" }],
    wakesLastHour: 1,
    wakes: 1,
  });
  assert.equal(before.posts.length, 1);

  await t.test("by Paperclip's own command line", async () => {
    const tarball = paperclip.copyIn(fromXtask("KIKI_TARBALL"));
    await paperclipai("plugin", "uninstall", "kiki");
    await paperclipai("plugin", "install", "paperclip-plugin-kiki", "--version", `file:${tarball}`);
    await paperclip.kiki.ready();
    await paperclip.stopSchedule();
    assert.deepEqual(await saved(), settings);
  });

  await t.test(
    "a plain token from 0.1.0 is refused, until one press moves it into a secret",
    async (t) => {
      const plain = { ...settings, slack: { ...settings.slack, botToken: slack.botToken } };
      await paperclip.sql(
        "update plugin_config set config_json = $2 where company_id = $1",
        company.id,
        plain,
      );
      assert.match((await company.status()).problems.join(), /Bot token.*plain text/);
      await assert.rejects(company.configure(plain), { status: 400 });
      const page = await newTab(t, { as: admin });
      await page.goto(company.pageUrl);
      await button(page, "Move it into a secret").click();
      await page.getByText("Saved as plain text: Bot token").waitFor({ state: "detached" });
      const { secretId } = (await saved()).slack.botToken;
      const botToken = { type: "secret_ref", secretId };
      assert.deepEqual(await saved(), { ...settings, slack: { ...settings.slack, botToken } });
      assert.deepEqual((await company.route("POST", "/checklist")).problems, []);
    },
  );

  await t.test("a sweep then repeats nothing, and wakes the agent of a new stall", async () => {
    await company.runJob("heartbeat");
    const after = await kept();
    assert.partialDeepStrictEqual(after, before);
    assert.deepEqual(after.posts, before.posts);

    const fresh = await quiet("Fix the search", await company.agent("Bea", { onWake: "finishes" }));
    await company.runJob("heartbeat");
    await company.becomes(fresh, "done");
  });

  await t.test("approved rules stay delivered, and reviews stay attached", async () => {
    assert.match(reviewsBefore.told.join(), /^delivered,[^]*after Thursday/);
    assert.deepEqual([await reviews(), reviewsBefore.states.length], [reviewsBefore, 3]);
  });

  await t.test("a fix that was at work is carried on", async () => {
    const { company, resumed } = fixes;
    await company.configure({ reaper: { mode: "act", loopRuns: 3 } });
    assert.equal((await fixEnded(company, "resume")).state, "mended");
    for (const issue of resumed) await company.becomes(issue, "done");
  });

  await t.test("a brake that was on can be released", async () => {
    const { company, braked } = fixes;
    await press(company, await incidentOf(company, braked), { remedy: "release" });
    assert.equal((await fixEnded(company, "release")).state, "mended");
    await company.becomes(braked, "done");
  });

  await t.test("the override of its fresh session is removed, and others stay", async () => {
    const { company, refreshed, byHand } = fixes;
    assert.deepEqual(await overridesOf(company, refreshed), { model: "small" });
    assert.deepEqual(await overridesOf(company, byHand), { mode: "oneshot" });
  });

  await t.test("a reaction on the released Kiki's message decides its proposal", async () => {
    await company.runJob("proposals");
    const [post, ...repeats] = await slack.history("proposals");
    assert.deepEqual(repeats, []);
    await slack.react("alice", "proposals", post.ts, "x");
    await company.runJob("proposals");
    assert.equal((await company.reread({ id: before.proposals[0].issueId })).status, "cancelled");
  });

  await t.test("`cargo xtask install` upgrades it over https, with an admin's key", async (t) => {
    const certificate = privateCertificate();
    const { url, stop } = await httpsInFrontOf(paperclip.url, certificate);
    t.after(stop);
    const SSL_CERT_FILE = join(paperclip.folder({ "ca.pem": certificate.authority }), "ca.pem");
    const as = ({ key }) => ({ PAPERCLIP_API_KEY: key, SSL_CERT_FILE });
    const untrusting = xtaskInstall(url, { PAPERCLIP_API_KEY: admin.key });
    await assert.rejects(untrusting, { stderr: /certificate/ });
    await assert.rejects(xtaskInstall(url, as(operator)), { stderr: /instance admin's key/ });
    assert.match((await xtaskInstall(url, as(admin))).stdout, /^Upgraded Kiki/);
    assert.deepEqual((await kept()).exempt, before.exempt);
  });
});

test("`cargo xtask install` sends a key over plain http only on a trusted network", async (t) => {
  const keys = [];
  const server = createServer(({ headers }, response) => {
    keys.push(headers.authorization);
    response.writeHead(401).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  // This reaches the server above, but is not spelled as loopback.
  const url = `http://0.0.0.0:${server.address().port}`;
  const env = { PAPERCLIP_API_KEY: "key", NO_PROXY: "*", no_proxy: "*" };

  await assert.rejects(xtaskInstall(url, env), { code: 1, stderr: /--trust-network/ });
  assert.deepEqual(keys, []);
  await assert.rejects(xtaskInstall(url, env, "--trust-network"), { stderr: /refused/ });
  assert.deepEqual(keys, ["Bearer key"]);
});
