// What the worker tells of failures, holds, blockers, rights and private work, in the real Paperclip.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, describe, test } from "node:test";
import { admin, newCompany, operator, paperclip, until, viewer } from "./harness/logins.js";
import { withPrivacy } from "./harness/privacy.js";
import { importsOf, installProbe } from "./harness/probe.js";

after(await installProbe(paperclip));

async function setUp(t, options) {
  const company = await newCompany(t);
  const { tracker, agents, people, projects } = importsOf(company);
  const read = async ({ id }) => (await tracker.issues([id], 0n))[0];
  const ada = await company.agent("Ada", options);
  return { company, tracker, agents, people, projects, read, ada };
}

const isAgentsComment = ({ by, change }) => by.tag === "agent" && change.tag === "comment";
const idsOf = (list) => list.map(({ id }) => id);

describe("with agents that run", { concurrency: true }, () => {
  test("a long reason reaches the prompt whole, and a failed run's comment is no answer", async (t) => {
    const { company, tracker, read, ada } = await setUp(t, {
      onWake: ({ say }) => {
        say("I will start with the tests.");
        throw new Error("You've hit your limit");
      },
    });
    const issue = await company.stalledIssue("Fails", ada);
    const reason = `kiki: Say "where" <it> stands.\n${"Then go on. ".repeat(600)}The end.`;
    await tracker.wake(issue.id, reason);
    await company.hurryUntil(
      "three runs have failed",
      async () => (await read(issue)).failedInARow === 3,
    );
    await company.settle();

    assert.ok(ada.prompts()[0].prompt.includes(reason));
    assert.partialDeepStrictEqual(await read(issue), {
      status: "in-progress",
      assigneeCommentedAt: undefined,
      awaitsReconciling: false,
      lastRun: { issue: issue.id, state: "failed", errorCode: "acpx_turn_failed" },
    });
    const { events, runs, comments } = await tracker.readHistory(issue.id);
    assert.deepEqual(
      runs.map(({ trigger }) => trigger),
      ["kiki", "follow-up", "follow-up"],
    );
    assert.match(runs[0].run.error, /^acpx_turn_failed: .*You've hit your limit/);
    assert.deepEqual(events.filter(isAgentsComment), []);
    const [comment] = await tracker.agentComments([issue.id]);
    assert.partialDeepStrictEqual(comment, { issue: issue.id, by: ada.id, runFailed: true });
    assert.deepEqual(comments, await tracker.agentComments([issue.id]));
  });

  test("a run that says nothing is wordless, and its comment is none", async (t) => {
    const { company, tracker, read, ada } = await setUp(t, { onWake: "empty" });
    const issue = await company.issue("Empty", { status: "todo", assigneeAgentId: ada.id });
    await company.hurryUntil(
      "it is parked",
      async () => (await company.reread(issue)).status === "blocked",
    );
    const { runs, events } = await tracker.readHistory(issue.id);
    const [first, ...later] = runs;
    assert.ok(
      (await company.comments(issue)).some(({ authorAgentId }) => authorAgentId === ada.id),
    );
    assert.deepEqual(events.filter(isAgentsComment), []);
    assert.deepEqual(await tracker.agentComments([issue.id]), []);
    assert.equal((await read(issue)).assigneeCommentedAt, undefined);
    assert.partialDeepStrictEqual(first, {
      trigger: "assignment",
      run: { wordless: true, tokens: 0n },
    });
    assert.deepEqual(new Set(later.map(({ trigger }) => trigger)), new Set(["follow-up"]));
  });

  test("an issue awaits reconciling from its script's failure until a person confirms it", async (t) => {
    const { company, tracker, read } = await setUp(t);
    const script = await company.processAgent("Script", { onWake: "fails" });
    const issue = await company.stalledIssue("Halted", script);
    await tracker.wake(issue.id, "kiki: go");
    await company.hurryUntil("it is halted", async () => (await read(issue)).awaitsReconciling);
    assert.equal(await tracker.wake(issue.id, "kiki: go"), undefined);

    // No run may follow. A pause would do that too, but Paperclip files a recovery of its own for it.
    const runtimeConfig = { heartbeat: { wakeOnDemand: false } };
    await company.api("PATCH", `/agents/${script.id}`, { runtimeConfig });
    await company.reconcile(issue);
    assert.equal((await read(issue)).awaitsReconciling, false);
  });

  test("a run that a person cancels says so", async (t) => {
    const { company, tracker, read, ada } = await setUp(t, { onWake: "hangs" });
    const issue = await company.stalledIssue("Hangs", ada);
    const runId = await tracker.wake(issue.id, "kiki: go");
    await until("Ada hangs", () => ada.prompts().length);
    await company.api("POST", `/heartbeat-runs/${runId}/cancel`);
    const lastRun = await until("it has ended", async () => (await read(issue)).lastRun);
    assert.partialDeepStrictEqual(lastRun, { state: "cancelled", stoppedByPerson: true });
  });

  test("rights are Paperclip's, and a member's comment is theirs and wakes the agent", async (t) => {
    const { company, tracker, people, ada } = await setUp(t, { onWake: "finishes" });
    const issue = await company.stalledIssue("Asked", ada);
    const mayAssign = ({ id }) => people.mayAssign(id, issue.id, ada.id);
    assert.deepEqual(
      await Promise.all([admin, operator, viewer, { id: "stranger" }].map(mayAssign)),
      [true, true, false, false],
    );
    await assert.rejects(tracker.commentAs(issue.id, viewer.id, "No"), { tag: "refused" });
    await tracker.commentAs(issue.id, operator.id, "Use the blue one.");
    await company.becomes(issue, "done");
    assert.equal((await company.comments(issue))[0].authorUserId, operator.id);
    assert.equal((await tracker.readHistory(issue.id)).runs[0].trigger, "comment");
  });
});

test("a hold is the company's, else the project's, else the nearest tree's", async (t) => {
  const { company, tracker, read } = await setUp(t);
  const project = await company.project("Shop");
  const top = await company.issue("Top", { status: "todo" });
  const middle = await company.issue("Middle", { status: "todo", parentId: top.id });
  const leaf = await company.issue("Leaf", {
    status: "todo",
    parentId: middle.id,
    projectId: project.id,
  });
  const hold = async ({ id }, mode) =>
    (await company.api("POST", `/issues/${id}/tree-holds`, { mode, reason: "Wait" })).hold.id;
  const holds = async () => (await tracker.openIssues(0n)).map(({ hold }) => hold?.val.id);

  const [outer, inner] = [await hold(top, "pause"), await hold(middle, "pause")];
  // More than the page that a sweep reads.
  await paperclip.sql(
    `insert into activity_log (company_id, actor_id, action, entity_type, entity_id)
    select $1, 'x', 'issue.read_marked', 'issue', $2 from generate_series(1, 150)`,
    ...[company.id, top.id],
  );
  assert.deepEqual(await holds(), [outer, inner, inner]);
  await company.api("POST", `/issues/${middle.id}/tree-holds/${inner}/release`);
  assert.deepEqual((await read(leaf)).hold, { tag: "tree", val: { id: outer, root: top.id } });
  await hold(leaf, "pause");
  await hold(top, "resume");
  assert.deepEqual(await holds(), [undefined, undefined, undefined]);

  await paperclip.sql("update projects set paused_at = now() where id = $1", project.id);
  assert.deepEqual((await read(leaf)).hold, { tag: "project", val: project.id });
  await company.api("PATCH", `/companies/${company.id}`, { status: "paused" });
  assert.deepEqual((await read(leaf)).hold, { tag: "company" });
});

test("a brake refuses wakes until it is removed, and is no proposal", async (t) => {
  const { company, tracker, read, ada } = await setUp(t);
  const issue = await company.stalledIssue("Loops", ada);
  const id = await tracker.createBrake(issue.id, "Stopped", "It loops.");
  await tracker.addBlocker(issue.id, id);
  await tracker.addBlocker(issue.id, id);
  const createdAt = BigInt(Date.parse((await company.reread({ id })).createdAt));
  assert.deepEqual(await tracker.brakes(), [{ id, stops: issue.id, createdAt }]);
  assert.deepEqual(await tracker.filedIssues({ tag: "marked" }), []);
  assert.partialDeepStrictEqual(await read(issue), { status: "in-progress", blockedBy: [id] });
  await assert.rejects(tracker.wake(issue.id, "kiki: go"), { tag: "refused" });
  await assert.rejects(tracker.addBlocker(id, issue.id), { tag: "refused" });

  await tracker.removeBlocker(issue.id, id);
  await tracker.update(id, { status: "cancelled" });
  assert.deepEqual([(await read(issue)).blockedBy, await tracker.brakes()], [[], []]);
});

test("a blocker of a blocker is listed, and unknown values are passed on as unknown", async (t) => {
  const { company, tracker, agents, read, ada } = await setUp(t);
  const far = await company.issue("Far");
  const near = await company.issue("Near", { blockedByIssueIds: [far.id] });
  const open = await company.issue("Open", { status: "todo", blockedByIssueIds: [near.id] });
  await company.issue("Blocks nothing");
  await paperclip.sql("update issues set status = 'archived' where id = $1", open.id);
  await paperclip.sql("update issues set priority = 'urgent' where id = $1", near.id);
  await paperclip.sql("update agents set status = 'dreaming' where id = $1", ada.id);
  await company.seedRun(ada, far, { status: "constructor" });

  assert.deepEqual(
    (await tracker.openIssues(0n)).map(({ title, unknownValue }) => [title, unknownValue]),
    [
      ["Far", 'run status "constructor"'],
      ["Near", 'priority "urgent"'],
      ["Open", 'status "archived"'],
    ],
  );
  assert.equal((await read(open)).status, "unknown");
  assert.equal((await agents.all())[0].availability, "unknown");
});

test("the last run keeps its reset time, and passes over one that never executed", async (t) => {
  const { company, read, ada } = await setUp(t);
  const issue = await company.issue("Limited");
  const result_json = { errorFamily: "provider_quota", retryNotBefore: "2030-01-01T00:00:00Z" };
  await company.seedRun(ada, issue);
  await company.seedRun(ada, issue, { status: "failed", result_json });
  await company.seedRun(ada, issue, { status: "cancelled", started_at: null });
  const busy = await company.seedRun(ada, issue, {
    status: "cancelled",
    error_code: "workspace_busy",
  });
  assert.partialDeepStrictEqual(await read(issue), {
    lastRun: { errorFamily: "provider_quota", resetsAt: BigInt(Date.UTC(2030, 0)) },
    putOff: { id: busy.id, startedAt: undefined, errorCode: "workspace_busy" },
    recentRuns: 2,
    failedInARow: 1,
  });
  await company.seedRun(ada, issue, { status: "failed", result_json: { retryNotBefore: "soon" } });
  assert.partialDeepStrictEqual(await read(issue), {
    lastRun: { resetsAt: undefined },
    putOff: undefined,
  });
});

test("private work, inherited or in doubt, is in no answer", async (t) => {
  const { company, tracker, agents, projects, people, read, ada } = await setUp(t);
  const [shop, secretProject] = [await company.project("Shop"), await company.project("Secret")];
  const todo = (title, fields) => company.issue(title, { status: "todo", ...fields });
  const [own, child, grandchild, rooted, inProject, heirOfProject, orphan, odd, unset] = [
    ...[await todo("Own"), await todo("Child"), await todo("Grandchild"), await todo("Rooted")],
    await todo("In a private project", { projectId: secretProject.id }),
    ...[await todo("Its heir"), await todo("Orphan"), await todo("Odd"), await todo("Unset")],
  ];
  const secrets = [own, child, grandchild, rooted, inProject, heirOfProject, orphan, odd, unset];
  const open = await todo("Open", { projectId: shop.id, blockedByIssueIds: [own.id] });
  const openChild = await todo("Open child");
  const everyId = idsOf([...secrets, open, openChild]);
  assert.equal((await tracker.visible(everyId)).length, everyId.length);

  for (const { id } of [...secrets, open]) {
    await paperclip.sql(
      `insert into issue_comments (company_id, issue_id, body, author_agent_id, author_user_id, created_at)
        values ($1, $2, 'Done', $3, null, now() - interval '1 minute'), ($1, $2, 'No', null, 'lee', now())`,
      ...[company.id, id, ada.id],
    );
  }
  const { comments } = importsOf(company);
  const commentIds = (await comments.latest(0n, undefined, 99)).map(({ id }) => id);
  async function commented() {
    const all = await comments.byPeople({ at: 0n, id: "" }, 99);
    assert.deepEqual(await comments.latest(0n, undefined, 99), all.toReversed());
    assert.deepEqual(await comments.withIds(commentIds), all);
    const answered = (await comments.exchanges(commentIds)).map(({ before }) => before);
    assert.deepEqual(
      answered,
      all.map(() => "Done"),
    );
    return all.map(({ issue }) => issue);
  }
  assert.equal((await commented()).length, secrets.length + 1);

  const set = await withPrivacy(t, paperclip);
  await set("issues", own, "visibility", "private");
  await set("issues", child, "privacy_parent_issue_id", own.id);
  await set("issues", grandchild, "privacy_parent_issue_id", child.id);
  await set("issues", rooted, "privacy_root_issue_id", own.id);
  await set("projects", secretProject, "visibility", "private");
  await set("issues", heirOfProject, "privacy_parent_issue_id", inProject.id);
  await set("issues", orphan, "privacy_root_issue_id", randomUUID());
  await set("issues", odd, "visibility", "team");
  await set("issues", unset, "visibility", null);
  await set("issues", openChild, "privacy_parent_issue_id", open.id);
  assert.deepEqual(await commented(), [open.id]);
  const openRun = await company.seedRun(ada, open);
  const secretRuns = [
    await company.seedRun(ada, grandchild),
    await company.seedRun(ada, undefined, { issue_id: own.id, scope_kind: "issue" }),
    await company.seedRun(ada, undefined, { scope_kind: "issue" }),
    await company.seedRun(ada, undefined, { context_snapshot: { projectId: secretProject.id } }),
  ];
  await paperclip.sql(
    `insert into issue_comments (company_id, issue_id, author_agent_id, body)
    select company_id, id, $2, title from issues where company_id = $1`,
    ...[company.id, ada.id],
  );
  await paperclip.sql(
    "update issues set origin_kind = 'plugin:kiki-probe' where company_id = $1",
    company.id,
  );

  const shown = idsOf([open, openChild]);
  assert.deepEqual(idsOf(await tracker.openIssues(0n)), shown);
  assert.deepEqual(idsOf(await tracker.issues(everyId, 0n)), shown);
  assert.deepEqual(idsOf(await tracker.filedIssues({ tag: "marked" })), shown);
  assert.deepEqual((await tracker.visible(everyId)).sort(), shown.toSorted());
  assert.deepEqual((await tracker.agentComments(everyId)).map(({ body }) => body).sort(), [
    "Done",
    "Open",
    "Open child",
  ]);
  const deleted = await company.issue("Deleted");
  await company.api("DELETE", `/issues/${deleted.id}`);
  const hidden = [child.identifier, deleted.identifier];
  const names = [...hidden, open.identifier, `${open.identifier}000`, "UTF-8"];
  assert.deepEqual((await tracker.concealed(names)).sort(), hidden.toSorted());
  assert.partialDeepStrictEqual(await read(open), {
    privatelyBlocked: true,
    hasPrivateChild: false,
  });
  await set("issues", own, "parent_id", open.id);
  await set("issues", own, "assignee_user_id", admin.id);
  assert.equal((await read(open)).hasPrivateChild, true);
  assert.deepEqual((await read(open)).blockedBy, []);
  const runs = await tracker.runs(idsOf([openRun, ...secretRuns]));
  assert.deepEqual(
    runs.map(({ run }) => run.id),
    [openRun.id],
  );
  assert.deepEqual(idsOf((await agents.all())[0].latestRuns), [openRun.id]);
  assert.deepEqual(await agents.spendingWithoutIssue(0n), []);
  assert.deepEqual(idsOf(await projects.all()), [shop.id]);
  await assert.rejects(projects.workspace(secretProject.id), { tag: "not-found" });
  await assert.rejects(tracker.readHistory(child.id), { tag: "not-found" });
  await assert.rejects(people.mayAssign(admin.id, child.id, ada.id), { tag: "not-found" });
});
