import assert from "node:assert/strict";
import { test } from "node:test";
import { startSlack } from "../../paperclip/sandbox/slack.ts";
import { withSocketMode } from "../../paperclip/sandbox/socket-mode.ts";
import { newSlack, paperclip, until } from "./harness/index.js";
import { analysedCompany, WORKSPACE } from "./harness/proposals.js";

const INDEX = { title: "Index the orders table", rationale: "Scans.", paths: ["./src/db.rs"] };
const CACHE = { title: "Drop the cache", rationale: "<!channel> Unused.", paths: ["src/cache.rs"] };
const README = { title: "Rewrite the README", rationale: "Stale.", paths: ["README.md"] };

test("an analysis ends in two posts, an approval that runs and a rejection that teaches", async (t) => {
  const slack = await newSlack(t, WORKSPACE);
  const { company, project, ada, seen, proposal, postOf, analyseAgain } = await analysedCompany(
    t,
    slack,
    {
      linkOut: "elsewhere",
      submit: [
        INDEX,
        { ...INDEX, title: "index the ORDERS table!", paths: ["src/db.rs"] },
        { ...README, paths: ["src/gone.rs", "elsewhere/agent.mjs"] },
      ],
      create: [
        { title: CACHE.title, description: "<!channel> Nothing uses `src/cache.rs`." },
        { title: "Invented", description: "See src/invented.rs." },
      ].map((issue) => ({ ...issue, status: "backlog" })),
    },
  );

  assert.ok(seen.prompt.includes(project.cwd));
  const [filed, repeated, unverified] = seen.answers;
  assert.match(repeated.error, new RegExp(`repeats ${filed.identifier}`));
  assert.match(unverified.error, /gone\.rs" does not exist.*agent\.mjs" is a link that leads out/);
  const [index, cache] = [{ id: filed.issueId }, { id: (await proposal(CACHE)).issueId }];
  for (const issue of [index, cache]) {
    const { status, assigneeAgentId, projectId, originKind } = await company.reread(issue);
    assert.deepEqual([status, assigneeAgentId, projectId], ["backlog", null, project.id]);
    assert.match(originKind, /^plugin:kiki/);
  }
  assert.match((await company.status()).analysis.notAdopted.join(), /invented\.rs" does not exist/);

  const [indexPost, cachePost] = [await postOf(INDEX), await postOf(CACHE)];
  assert.ok(indexPost.text.includes(`/issues/${filed.identifier}|${filed.identifier}>`));
  assert.ok(cachePost.text.includes("&lt;!channel&gt;"));

  await slack.react("mallory", "proposals", indexPost.ts, "x");
  await company.runJob("proposals");
  assert.equal((await company.reread(index)).status, "backlog");

  await slack.react("alice", "proposals", indexPost.ts, "+1::skin-tone-4");
  await slack.post("alice", "proposals", "The new search needs it.", cachePost.ts);
  await slack.react("alice", "proposals", cachePost.ts, "x");
  await company.runJob("proposals");

  await until("Ada has done it", async () => (await company.reread(index)).status === "done");
  const [run] = await company.runs(index);
  assert.equal(run.agentId, ada.id);
  assert.match(run.wakeReason, /^kiki: proposal/);
  const approved = await proposal(INDEX);
  assert.deepEqual(
    [approved.state, approved.decidedById, approved.runId],
    ["approved", slack.userIds.alice, run.id],
  );
  assert.match((await postOf(INDEX)).text, /Approved by alice/);
  const [, notice, ...more] = await slack.thread("proposals", indexPost.ts);
  assert.ok(notice.text.includes(run.id));
  assert.deepEqual(more, []);

  assert.equal((await company.reread(cache)).status, "cancelled");
  assert.match((await postOf(CACHE)).text, /Rejected by alice/);
  assert.match((await analyseAgain()).prompt, /Rejected:\n.*Drop the cache.*new search needs it/);
  assert.equal((await slack.history("proposals")).length, 2);
  assert.deepEqual((await company.status()).problems, []);
});

test("Socket Mode decides without a poll through a disconnect, and a poll covers its gap", async (t) => {
  const slack = await withSocketMode(await startSlack(WORKSPACE));
  t.after(() => slack.stop());
  const { socket } = slack;
  slack.loseNextAnswer("chat.postMessage");
  const { company, proposal, postOf } = await analysedCompany(t, slack, {
    submit: [INDEX, CACHE, README],
  });
  await company.runJobUntil("proposals", "Kiki knows all three posts", async () =>
    (await company.status()).proposals.every(({ slackUrl }) => slackUrl),
  );
  assert.equal((await slack.history("proposals")).length, 3);
  await until("the socket is open", socket.isOpen);

  const react = async (about, emoji) =>
    slack.react("alice", "proposals", (await postOf(about)).ts, emoji);
  const becomes = (about, state) =>
    until(`it is ${state}`, async () => (await proposal(about)).state === state);

  // With no poll on the schedule, only the socket can bring a decision.
  const pollAt = (when) =>
    paperclip.sql(`update plugin_jobs set next_run_at = ${when} where job_key = 'proposals'`);
  t.after(() => pollAt("now()"));
  await company.runJob("proposals");
  await pollAt("now() + interval '1 hour'");

  await react(INDEX, "white_check_mark");
  await becomes(INDEX, "approved");
  assert.ok((await proposal(INDEX)).runId);

  socket.refresh();
  await until("it has reconnected", () => socket.connections === 2 && socket.isOpen());
  await react(CACHE, "-1");
  await becomes(CACHE, "rejected");
  assert.deepEqual([...socket.unacknowledged], []);

  socket.accepting = false;
  socket.cut();
  await until("the status says so", async () =>
    (await company.status()).problems.some((problem) => problem.includes("(slack.appToken)")),
  );
  await react(README, "x");
  assert.equal((await proposal(README)).state, "pending");
  socket.accepting = true;
  await company.runJob("proposals");
  assert.equal((await proposal(README)).state, "rejected");
  await until("it has reconnected again", socket.isOpen);

  const [stored] = await paperclip.sql("select string_agg(value_json::text, '') from plugin_state");
  assert.match(stored.string_agg, /Index the orders table/);
  for (const text of [stored.string_agg, paperclip.log(), JSON.stringify(await company.status())]) {
    assert.ok(!text.includes(slack.botToken) && !text.includes(slack.appToken));
  }
});

/** Calls Kiki as a local process can on a Paperclip without logins: with its run id and no key. */
async function approvesItsOwn({ companyId, runId, data, comment, update }) {
  const statuses = [];
  for (const [path, body] of data) {
    const answer = await fetch(`${process.env.PAPERCLIP_API_URL}/api/plugins/kiki/api${path}`, {
      method: "POST",
      headers: { "content-type": "application/json", "x-paperclip-run-id": runId },
      body: JSON.stringify({ companyId, ...body }),
    });
    statuses.push(answer.status);
  }
  await comment(`Answers: ${statuses.join()}`);
  await update({ status: "done" });
}

test("an agent that sends its run id and no key approves neither a proposal nor a rule", async (t) => {
  const slack = await newSlack(t, WORKSPACE);
  await slack.post("alice", "proposals", "From now on, every migration needs a rollback plan.");
  const plan = { submit: [INDEX], settings: { signals: { enabled: true } } };
  const { company, po, proposal } = await analysedCompany(t, slack, plan);
  await company.runJob("signals");
  const rule = async () => (await company.route("GET", "/profile")).conventions[0];
  const before = await rule();
  const requests = [
    ["/proposals/decide", { issueId: (await proposal(INDEX)).issueId, decision: "approve" }],
    ["/conventions/review", { id: before.id, action: "approve" }],
  ];

  po.behave(approvesItsOwn, requests);
  const errand = await company.issue("Errand", { assigneeAgentId: po.id, status: "todo" });
  await company.becomes(errand, "done");
  assert.equal((await company.comments(errand))[0].body, "Answers: 403,403");
  assert.equal((await proposal(INDEX)).state, "pending");
  assert.deepEqual(await rule(), before);

  for (const [path, body] of requests) await company.route("POST", path, body);
  assert.equal((await proposal(INDEX)).state, "approved");
});
