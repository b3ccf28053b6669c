// The worker's `tracker` against the real Paperclip: these are the facts that the reaper rests on.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, test } from "node:test";
import { apiAt } from "../../paperclip/sandbox/api.ts";
import { isOlderPaperclip, newCompany, paperclip, until } from "./harness/index.js";
import { importsOf, installProbe } from "./harness/probe.js";

after(await installProbe(paperclip));

async function setUp(t) {
  const company = await newCompany(t);
  const { tracker } = importsOf(company);
  const read = async ({ id }) => (await tracker.issues([id], 0n))[0];
  const edit = ({ id }, fields) => company.api("PATCH", `/issues/${id}`, fields);
  const events = async ({ id }) =>
    (await tracker.readHistory(id)).events.map(({ by, change }) =>
      [by.tag, change.tag, change.val].filter(Boolean).join(" "),
    );
  return { company, tracker, read, edit, events };
}

test("open issues come with their blockers, and without hidden, closed or foreign ones", async (t) => {
  const { company, tracker, edit } = await setUp(t);
  const [cancelled, done, idle, hidden] = [
    await company.issue("Cancelled blocker"),
    await company.issue("Done blocker"),
    await company.issue("In the backlog"),
    await company.issue("Hidden", { status: "todo" }),
  ];
  const open = await company.issue("Open", {
    status: "todo",
    priority: "high",
    parentId: idle.id,
    blockedByIssueIds: [cancelled.id, done.id],
  });
  await edit(cancelled, { status: "cancelled" });
  const { completedAt } = await edit(done, { status: "done" });
  await edit(hidden, { hiddenAt: new Date().toISOString() });
  const foreign = await (await newCompany(t)).issue("Foreign", { status: "todo" });

  const [blocker, issue, ...rest] = await tracker.openIssues(0n);
  assert.deepEqual(rest, []);
  assert.partialDeepStrictEqual(blocker, { id: cancelled.id, status: "cancelled" });
  assert.partialDeepStrictEqual(issue, {
    id: open.id,
    identifier: open.identifier,
    title: "Open",
    priority: "high",
    parent: idle.id,
    createdAt: BigInt(Date.parse(open.createdAt)),
    blockedBy: [cancelled.id],
    blockerResolvedAt: BigInt(Date.parse(completedAt)),
    approvalPending: false,
    recentRuns: 0,
  });
  const asked = [done.id, hidden.id, foreign.id, "KIK-7'; --"];
  assert.deepEqual(
    (await tracker.issues(asked, 0n)).map(({ id }) => id),
    [done.id],
  );
  assert.deepEqual(await tracker.issues([], 0n), []);
  for (const id of [hidden.id, foreign.id, randomUUID(), "KIK-7"]) {
    await assert.rejects(tracker.readHistory(id), { tag: "not-found" });
  }
  await assert.rejects(tracker.comment(foreign.id, "Hello"), { tag: "not-found" });
});

test("a chat with an agent is no issue, and neither its runs nor a hidden issue's exist", async (t) => {
  if (isOlderPaperclip) {
    return t.skip("this version of Paperclip has no chats");
  }
  const { company, tracker } = await setUp(t);
  const { agents } = importsOf(company);
  const ada = await company.agent("Ada");
  const [chat, hidden] = [await company.stalledIssue("Chat", ada), await company.issue("Hidden")];
  const runs = [];
  for (const issue of [chat, hidden]) {
    for (const status of ["succeeded", "failed", "running"]) {
      runs.push((await company.seedRun(ada, issue, { status, error: "Private words" })).id);
    }
  }
  assert.equal((await tracker.openIssues(0n)).length, 1);
  assert.equal((await agents.all())[0].latestRuns.length, 4);
  await paperclip.sql("update issues set hidden_at = now() where id = $1", hidden.id);
  await paperclip.sql(
    `update issues set conversation_agent_id = assignee_agent_id,
      conversation_user_id = 'local-board', conversation_state = 'waiting' where id = $1`,
    chat.id,
  );
  assert.deepEqual(await tracker.openIssues(0n), []);
  const [{ running, latestRuns, lastSuccessAt }] = await agents.all();
  assert.deepEqual([running, latestRuns, lastSuccessAt], [[], [], undefined]);
  assert.deepEqual([await tracker.runs(runs), await agents.spendingWithoutIssue(0n)], [[], []]);
});

test("history tells a person, an agent and Kiki apart, and leaves out reading", async (t) => {
  const { company, tracker, read, edit, events } = await setUp(t);
  const runtimeConfig = { heartbeat: { wakeOnDemand: false } };
  const [ada, lin] = [
    await company.agent("Ada", { runtimeConfig }),
    await company.agent("Lin", { onWake: "finishes" }),
  ];
  const issue = await company.issue("History");
  await edit(issue, { status: "todo", assigneeAgentId: ada.id });
  await company.api("POST", `/issues/${issue.id}/read`);
  await edit(issue, { title: "Renamed" });
  await tracker.comment(issue.id, "From Kiki");
  assert.partialDeepStrictEqual(await read(issue), {
    personCommentedAt: undefined,
    assigneeCommentedAt: undefined,
  });
  const { createdAt } = await company.api("POST", `/issues/${issue.id}/comments`, {
    body: "From a person",
  });
  const before = await read(issue);
  assert.equal(before.personCommentedAt, BigInt(Date.parse(createdAt)));
  assert.equal(await tracker.wake(issue.id, "kiki: go on"), undefined, "Ada declines wakes");

  assert.deepEqual(await tracker.update(issue.id, { status: "in-progress", assignee: lin.id }), {
    status: "in-progress",
    statusVersion: before.statusVersion + 1,
    assignee: { tag: "agent", val: lin.id },
  });
  const runId = await tracker.wake(issue.id, "kiki: go on");
  const finished = await until("Lin's run ends", async () => {
    const now = await read(issue);
    return now.lastRun && now;
  });
  assert.partialDeepStrictEqual(finished, {
    status: "done",
    personCommentedAt: before.personCommentedAt,
    lastRun: { id: runId, agent: lin.id, state: "succeeded" },
    recentRuns: 1,
  });
  assert.ok(finished.assigneeCommentedAt > before.personCommentedAt);
  assert.equal((await tracker.issues([issue.id], BigInt(Date.now())))[0].recentRuns, 0);
  assert.deepEqual(
    (await events(issue)).filter((event) => !event.startsWith("host")),
    [
      ...["person other", "person status todo", "person assignee", "person other"],
      ...["kiki comment", "person comment", "kiki other"],
      ...["kiki status in-progress", `kiki assignee ${ada.id}`, "kiki other"],
      ...["agent status done", "agent comment"],
    ],
  );

  const cost = {
    agentId: lin.id,
    heartbeatRunId: runId,
    provider: "test",
    model: "none",
    costCents: 7,
  };
  await company.api("POST", `/companies/${company.id}/cost-events`, {
    ...cost,
    occurredAt: new Date().toISOString(),
  });
  const billed = [{ run: finished.lastRun, trigger: "kiki", costCents: 7 }];
  assert.deepEqual(await tracker.runs([runId, randomUUID()]), billed);
  assert.deepEqual((await tracker.readHistory(issue.id)).runs, billed);
});

for (const [what, method, path, body] of [
  ["document", "PUT", "documents/notes", { format: "markdown", body: "Findings" }],
  ["work product", "POST", "work-products", { type: "branch", provider: "git", title: "fix" }],
]) {
  test(`an agent's ${what} is work and moves updated-at while its run is still live`, async (t) => {
    const { company, tracker, read, events } = await setUp(t);
    const ada = await company.agent("Ada", {
      data: { method, path, body },
      onWake: async ({ api, issueId, data }) => {
        await api(data.method, `/issues/${issueId}/${data.path}`, data.body);
        await new Promise(() => setInterval(() => api("GET", "/health"), 10_000));
      },
    });
    const issue = await company.stalledIssue("Research", ada);
    const runId = await tracker.wake(issue.id, "kiki: go on");
    await until("the work is logged", async () => (await events(issue)).includes("agent work"));

    const work = (await tracker.readHistory(issue.id)).events.find(
      ({ change }) => change.tag === "work",
    );
    const { updatedAt, liveRun } = await read(issue);
    assert.ok(updatedAt >= work.at);
    assert.partialDeepStrictEqual(liveRun, { id: runId, state: "running" });
    const [{ running }] = await importsOf(company).agents.all();
    assert.deepEqual(
      running.map(({ id }) => id),
      [runId],
    );
  });
}

test("another plugin's write is an agent's, neither Kiki's nor Paperclip's", async (t) => {
  const { company, events } = await setUp(t);
  const issue = await company.issue("Blocked by a plugin");
  await paperclip.sql(
    `insert into activity_log (company_id, actor_type, actor_id, action, entity_type, entity_id, details)
    values ($1, 'plugin', 'other', 'issue.updated', 'issue', $2, $3)`,
    company.id,
    issue.id,
    { sourcePluginKey: "other", patch: { status: "blocked" }, _previous: { status: "todo" } },
  );
  assert.equal((await events(issue)).at(-1), "agent status blocked");
});

test("a comment that names a run is its agent's, whatever user it claims", async (t) => {
  const { company, tracker, read, events } = await setUp(t);
  const ada = await company.agent("Ada", { onWake: "hangs" });
  const issue = await company.stalledIssue("Unauthenticated", ada);
  const runId = await tracker.wake(issue.id, "kiki: go on");
  const withoutKey = apiAt(paperclip.url, { "x-paperclip-run-id": runId });
  await withoutKey("POST", `/issues/${issue.id}/comments`, { body: "Sent without my key" });

  const { personCommentedAt, assigneeCommentedAt } = await read(issue);
  assert.equal(personCommentedAt, undefined);
  assert.ok(assigneeCommentedAt);
  assert.ok((await events(issue)).includes("agent comment"));
});

test("Paperclip's reason for cancelling a run is not its agent's comment", async (t) => {
  const { company, tracker, read, events } = await setUp(t);
  const cancels = [
    (run) => `/heartbeat-runs/${run}/cancel`,
    (_, agent) => `/agents/${agent}/pause`,
  ];
  const cancelled = async (path, index) => {
    const agent = await company.agent(`Agent ${index}`, { onWake: "hangs" });
    const issue = await company.stalledIssue(`Hangs ${index}`, agent);
    const runId = await tracker.wake(issue.id, "kiki: go on");
    await until("it hangs", () => agent.prompts().length);
    await company.api("POST", path(runId, agent.id));
    await until("Paperclip has commented as the agent", async () =>
      (await company.comments(issue)).some(({ authorAgentId }) => authorAgentId === agent.id),
    );
    assert.deepEqual(await tracker.agentComments([issue.id]), []);
    assert.equal((await read(issue)).assigneeCommentedAt, undefined);
    assert.ok(!(await events(issue)).includes("agent comment"));
  };
  await Promise.all(cancels.map(cancelled));
});

test("a pending approval, question, review and monitor each show", async (t) => {
  const { company, tracker, read, edit } = await setUp(t);
  const runtimeConfig = { heartbeat: { wakeOnDemand: false } };
  const [ada, lin] = [
    await company.agent("Ada", { runtimeConfig }),
    await company.agent("Lin", { runtimeConfig }),
  ];
  const issue = await company.stalledIssue("Waiting", ada);
  assert.equal((await tracker.readHistory(issue.id)).question, undefined);
  const request = {
    type: "request_board_approval",
    payload: { title: "May I?" },
    issueIds: [issue.id],
  };
  const approval = await company.api("POST", `/companies/${company.id}/approvals`, request);
  await company.api("POST", `/issues/${issue.id}/interactions`, {
    kind: "request_confirmation",
    payload: { version: 1, prompt: "Go on?" },
  });
  const nextCheckAt = new Date(Date.now() + 3_600_000);
  await edit(issue, { executionPolicy: { monitor: { nextCheckAt } } });
  assert.partialDeepStrictEqual(await read(issue), {
    approvalPending: true,
    nextCheckAt: BigInt(+nextCheckAt),
  });
  assert.equal((await tracker.readHistory(issue.id)).question, "Go on?");
  const options = ["Red", "Blue"].map((label) => ({ id: label, label }));
  const questions = ["Which colour?", "And the border?"].map((prompt, id) => ({
    ...{ id: String(id), prompt, selectionMode: "single", options },
  }));
  await company.api("POST", `/issues/${issue.id}/interactions`, {
    kind: "ask_user_questions",
    payload: { version: 1, questions },
  });
  assert.equal((await tracker.readHistory(issue.id)).question, "Which colour?\nAnd the border?");
  await company.api("POST", `/approvals/${approval.id}/approve`);
  assert.equal((await read(issue)).approvalPending, false);

  const stages = [{ type: "review", participants: [{ type: "agent", agentId: lin.id }] }];
  const reviewed = await company.stalledIssue("Reviewed", ada, { executionPolicy: { stages } });
  await edit(reviewed, { status: "in_review" });
  assert.deepEqual((await read(reviewed)).reviewer, { tag: "agent", val: lin.id });
});

test("a retry says when it is due, and a failed run when its issue was done", async (t) => {
  const { company, read } = await setUp(t);
  const [ada, { agents }] = [await company.agent("Ada"), importsOf(company)];
  const issue = await company.issue("Fails");
  for (let count = 0; count < 6; count++) await company.seedRun(ada, issue, { status: "failed" });
  const scheduled_retry_at = new Date(Date.now() + 3_600_000);
  await company.seedRun(ada, issue, {
    ...{ status: "scheduled_retry", scheduled_retry_at, started_at: null, finished_at: null },
  });
  assert.partialDeepStrictEqual(await read(issue), {
    liveRun: { state: "scheduled", dueAt: BigInt(+scheduled_retry_at) },
    lastRun: { dueAt: undefined, issueDoneAt: undefined, wordless: false },
    failedInARow: 6,
  });
  const { completedAt } = await company.api("PATCH", `/issues/${issue.id}`, { status: "done" });
  assert.deepEqual(
    (await agents.all())[0].latestRuns.map(({ issueDoneAt }) => issueDoneAt),
    Array(5).fill(BigInt(Date.parse(completedAt))),
  );
});

test("one override is set and removed, and the issue's others stay", async (t) => {
  const { company, tracker, read } = await setUp(t);
  const ada = await company.agent("Ada");
  const others = { useProjectWorkspace: false, adapterConfig: { model: "small", effort: "low" } };
  const [plain, tuned] = [
    await company.stalledIssue("Plain", ada),
    await company.stalledIssue("Tuned", ada, { assigneeAdapterOverrides: others }),
  ];
  const stored = async (issue) => (await company.reread(issue)).assigneeAdapterOverrides;
  for (const { id } of [plain, tuned]) await tracker.setOverride(id, "mode", "oneshot");
  assert.deepEqual(await stored(plain), { adapterConfig: { mode: "oneshot" } });
  assert.deepEqual(Object.fromEntries((await read(tuned)).overrides), {
    mode: "oneshot",
    model: "small",
  });

  await tracker.update(tuned.id, { status: "done" });
  for (const { id } of [plain, tuned]) await tracker.setOverride(id, "mode", undefined);
  assert.deepEqual([await stored(plain), await stored(tuned)], [null, others]);
  assert.deepEqual([(await read(plain)).overrides, await company.runs()], [[], []]);
  await assert.rejects(tracker.setOverride(randomUUID(), "mode", "x"), { tag: "not-found" });
});

test("a wake that Paperclip refuses says why", async (t) => {
  const { company, tracker } = await setUp(t);
  const ada = await company.agent("Ada");
  const issue = await company.stalledIssue("Paused", ada);
  await company.api("POST", `/agents/${ada.id}/pause`);
  await assert.rejects(tracker.wake(issue.id, "kiki: go on"), {
    tag: "refused",
    val: /not invokable/,
  });
});

test("issues are filed as Kiki's, and one that an agent created in a run can be adopted", async (t) => {
  const { company, tracker } = await setUp(t);
  const project = await company.project("Shop");
  const description = "Long. ".repeat(500).trim();
  const filed = await tracker.create({
    title: "Filed",
    description,
    project: project.id,
    mark: "one",
  });
  assert.partialDeepStrictEqual(filed, {
    status: "backlog",
    assignee: undefined,
    project: project.id,
    mark: "one",
    description,
  });

  const po = await company.agent("Po", {
    onWake: ({ api, companyId, told }) =>
      api("POST", `/companies/${companyId}/issues`, {
        title: /Direct/.exec(told)[0],
        status: "backlog",
      }),
  });
  const run = await importsOf(company).agents.invoke(po.id, "Direct", "kiki: go on");
  const direct = await until(
    "the agent files one",
    async () => (await tracker.filedIssues({ tag: "run", val: run }))[0],
  );
  assert.partialDeepStrictEqual(direct, { title: "Direct", mark: undefined, project: undefined });
  const filers = await tracker.issues([filed.id, direct.id], 0n);
  assert.deepEqual(
    filers.map(({ filedBy }) => filedBy),
    [undefined, po.id],
  );

  await tracker.update(direct.id, { project: project.id, mark: "two" });
  assert.deepEqual(await tracker.filedIssues({ tag: "marked" }), [
    filed,
    { ...direct, project: project.id, mark: "two" },
  ]);
});
