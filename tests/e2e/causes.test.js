// Each cause of a stall, brought about in the real Paperclip with its own recovery running.
// A situation is set up and moved into the past before Kiki first looks, so Kiki keeps its defaults.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { isOlderPaperclip, until } from "./harness/index.js";
import { newWard } from "./harness/stalls.js";

describe("causes", { concurrency: 4 }, () => {
  test("an issue that Paperclip parked is reported, and woken only under recoverParked", async (t) => {
    const { company, watch, sweep, onlyPost, stallOf, becomes } = await newWard(t);
    const ada = await company.agent("Ada", { onWake: "comments" });
    const issue = await company.issue("Parked", { status: "todo", assigneeAgentId: ada.id });
    await becomes(issue, "blocked");
    await company.backdate(issue, "2 hours");
    const { statusVersion } = await company.reread(issue);

    await watch();
    const post = await onlyPost(/is parked.*Paperclip's own recovery blocked it/s);
    assert.partialDeepStrictEqual(await stallOf(issue), { cause: "parked", whoseMove: "person" });
    assert.partialDeepStrictEqual(await company.reread(issue), {
      status: "blocked",
      statusVersion,
    });
    assert.deepEqual(await company.wakes(), []);

    ada.behave("finishes");
    await watch({ recoverParked: true });
    await sweep();
    await becomes(issue, "done");
    assert.equal((await onlyPost(/Resolved/)).ts, post.ts);
    assert.equal((await company.wakes()).length, 1);
    assert.equal((await company.status()).results.total.recoveries, 1);
  });

  test("under recoverParked, a parked issue that makes no progress reaches the lead", async (t) => {
    const { company, watch, sweepUntil, becomes } = await newWard(t);
    const lin = await company.agent("Lin", { onWake: "finishes" });
    const ada = await company.agent("Ada", { onWake: "comments", reportsTo: lin.id });
    const issue = await company.issue("Parked", { status: "todo", assigneeAgentId: ada.id });
    await becomes(issue, "blocked");

    await watch({ recoverParked: true, stallAfter: "5s", noProgressLimit: 1 });
    await sweepUntil("Lin is woken", async () => (await company.wakes()).length === 2);
    await becomes(issue, "done");
    const woken = (await company.wakes()).map(({ assigneeAgentId }) => assigneeAgentId);
    assert.deepEqual(woken, [ada.id, lin.id]);
  });

  test("an issue that an agent blocked is left alone even under recoverParked", async (t) => {
    const { company, watch, onlyPost, becomes } = await newWard(t);
    const ada = await company.agent("Ada", {
      onWake: ({ update, agentId }) =>
        update({
          status: "blocked",
          unblockDescriptor: { owner: { agentId }, action: "Wait for the vendor." },
        }),
    });
    const issue = await company.issue("Blocked", { status: "todo", assigneeAgentId: ada.id });
    await becomes(issue, "blocked");
    await company.settle();
    await company.backdate(issue, "2 hours");

    await watch({ recoverParked: true });
    await onlyPost(/It is blocked, but no open issue blocks it/);
    assert.deepEqual(await company.wakes(), []);
  });

  test("a paused agent's issues make one message, which is acknowledged and then resolved", async (t) => {
    const { company, watch, onlyPost, react, becomes, edit } = await newWard(t);
    const ada = await company.agent("Ada");
    const lin = await company.agent("Lin", { onWake: "finishes" });
    await company.api("POST", `/agents/${ada.id}/pause`);
    const issues = [];
    for (const status of ["todo", "in_progress", "in_review"]) {
      issues.push(await company.stalledIssue(`Held in ${status}`, ada, { status }));
      await company.backdate(issues.at(-1), "2 hours");
    }

    await watch();
    const post = await onlyPost(/Ada cannot run.*Ada is paused.*3 issues.*Resume Ada/s);
    for (const { identifier } of issues) assert.ok(post.text.includes(`/${identifier}|`));
    await react(post, "eyes");
    await company.runJob("proposals");
    // Paperclip blocks the work of a paused agent, which must not make it a new incident.
    await becomes(issues[1], "blocked");
    await onlyPost(/3 issues.*Acknowledged by alice/s);
    const { incidents, stalls } = await company.status();
    assert.deepEqual(
      incidents.map(({ id, state }) => [id, state]),
      [[`agent:${ada.id}`, "acknowledged"]],
    );
    assert.deepEqual(
      stalls.map(({ cause, nonResponses }) => [cause, nonResponses]),
      issues.map(() => ["agent-unavailable", 0]),
    );

    for (const issue of issues) await edit(issue, { status: "todo", assigneeAgentId: lin.id });
    assert.equal((await onlyPost(/Resolved.*Ada cannot run/)).ts, post.ts);
    assert.deepEqual(await company.wakes(), []);
    assert.equal((await company.api("GET", `/agents/${ada.id}`)).status, "paused");
  });

  test("a hung run is reported with the issue queued behind it, until it is cancelled", async (t) => {
    const { company, watch, onlyPost, stallOf, becomes } = await newWard(t);
    const runtimeConfig = { heartbeat: { maxConcurrentRuns: 1 } };
    const ada = await company.agent("Ada", { onWake: "hangs", runtimeConfig });
    const assigned = { status: "todo", assigneeAgentId: ada.id };
    const hung = await company.issue("Hung", assigned);
    await becomes(hung, "in_progress");
    const queued = await company.issue("Queued", assigned);
    await until("its run is queued", async () => (await company.runs(queued)).length);
    const [run] = await company.runs(hung);
    await until("Ada hangs", () => ada.prompts().length);
    for (const issue of [hung, queued]) await company.backdate(issue, "2 hours");

    await watch();
    await onlyPost(/A run of Ada hangs.*2 issues.*Cancel the run/s);
    for (const issue of [hung, queued]) {
      assert.partialDeepStrictEqual(await stallOf(issue), { cause: "hung-run", runId: run.id });
    }

    ada.behave("finishes");
    await company.api("POST", `/heartbeat-runs/${run.id}/cancel`);
    await becomes(queued, "done");
    // Paperclip may run the cancelled issue again. If it does not, that issue is on hold.
    await onlyPost(/Resolved|Closed.*not moving yet/);
    assert.deepEqual(await company.wakes(), []);
  });

  test("a cancelled blocker is one incident at the root of its chain", async (t) => {
    const { company, watch, onlyPost, stallOf, becomes, edit } = await newWard(t);
    const ada = await company.agent("Ada", { onWake: "finishes" });
    const root = await company.issue("Dropped");
    const waitsOn = ({ id }) => ({ status: "todo", blockedByIssueIds: [id] });
    const first = await company.stalledIssue("First", ada, waitsOn(root));
    const second = await company.stalledIssue("Second", ada, waitsOn(first));
    await edit(root, { status: "cancelled" });
    for (const issue of [root, first, second]) await company.backdate(issue, "2 hours");

    await watch();
    await onlyPost(new RegExp(`${root.identifier}, which is cancelled.*2 issues`, "s"));
    for (const issue of [first, second]) {
      const expected = {
        cause: "dead-blocker",
        blockerId: root.id,
        incidentId: `issue:${root.id}`,
      };
      assert.partialDeepStrictEqual(await stallOf(issue), expected);
    }
    assert.deepEqual(await company.wakes(), []);

    await edit(first, { blockedByIssueIds: [] });
    await onlyPost(/Resolved/);
    await becomes(second, "done");
  });

  test("an agent that takes no wakes is reported once, and reminded when it takes them again", async (t) => {
    const { company, watch, sweep, onlyPost, stallOf, becomes } = await newWard(t);
    const lin = await company.agent("Lin");
    const wakes = (wakeOnDemand) => ({ runtimeConfig: { heartbeat: { wakeOnDemand } } });
    const ada = await company.agent("Ada", {
      onWake: "finishes",
      reportsTo: lin.id,
      ...wakes(false),
    });
    const issue = await company.issue("Unwoken", {
      status: "in_progress",
      assigneeAgentId: ada.id,
    });
    await company.backdate(issue, "2 hours");

    await watch();
    await onlyPost(/Ada takes no wakes/);
    assert.partialDeepStrictEqual(await stallOf(issue), { cause: "not-admitted", nonResponses: 0 });
    assert.deepEqual(await company.wakes(), []);

    await company.api("PATCH", `/agents/${ada.id}`, wakes(true));
    await sweep();
    await becomes(issue, "done");
    await onlyPost(/Resolved/);
    assert.equal((await company.reread(issue)).assigneeAgentId, ada.id);
  });

  test("a wake that is declined after a failed run is no non-response, and is not repeated", async (t) => {
    if (isOlderPaperclip) {
      return t.skip("this version of Paperclip declines no wake after a failed run");
    }
    const { company, watch, sweep, sweepUntil, onlyPost, stallOf, becomes, edit } =
      await newWard(t);
    const lin = await company.agent("Lin");
    const ada = await company.processAgent("Ada", { onWake: "fails", reportsTo: lin.id });
    const issue = await company.issue("Failed", { status: "todo", assigneeAgentId: ada.id });
    await becomes(issue, "blocked");

    // Paperclip holds the issue of a failed process in any status, and may block it a second time.
    await watch({ stallAfter: "1s", limit: 1 });
    await sweepUntil("Kiki's wake is declined", async () => {
      const stall = await stallOf(issue);
      if (stall?.status === "blocked") await edit(issue, { status: "todo" });
      return stall?.cause === "not-admitted";
    });
    const wakes = await company.wakes();
    assert.deepEqual(new Set(wakes.map(({ runId }) => runId)), new Set([null]));
    await onlyPost(/did not admit a wake of Ada.*Process exited with code 1/s);
    await sweep();
    assert.partialDeepStrictEqual(await stallOf(issue), { agentId: ada.id, nonResponses: 0 });
    assert.deepEqual(await company.wakes(), wakes);
  });

  test("a question is told after stallAfter and an approval after stageWarnAfter, each once", async (t) => {
    const { company, watch, sweep, sweepUntil, posts, onlyPost, stallOf, kikiComments } =
      await newWard(t);
    const ada = await company.agent("Ada", { onWake: "finishes" });
    const [gated, asked] = [
      await company.stalledIssue("Gated", ada),
      await company.stalledIssue("Asked", ada),
    ];
    const approval = await company.api("POST", `/companies/${company.id}/approvals`, {
      type: "request_board_approval",
      payload: { title: "May I deploy?" },
      requestedByAgentId: ada.id,
      issueIds: [gated.id],
    });
    await company.api("POST", `/issues/${asked.id}/interactions`, {
      kind: "request_confirmation",
      payload: { version: 1, prompt: "Go on?" },
    });
    for (const issue of [gated, asked]) await company.backdate(issue, "2 hours");

    await watch();
    await sweep();
    const waiting = { cause: "waiting", whoseMove: "person" };
    assert.partialDeepStrictEqual(await stallOf(gated), {
      ...waiting,
      advice: "Decide the approval.",
    });
    assert.partialDeepStrictEqual(await stallOf(asked), { ...waiting, question: "Go on?" });
    assert.match((await onlyPost(/Go on\?/)).text, new RegExp(asked.identifier));
    assert.deepEqual(await company.kikiActivity(gated), []);

    await watch({ stageWarnAfter: "1h" });
    await sweepUntil("both are told", async () => (await posts()).length >= 2);
    await sweep();
    assert.match((await kikiComments(gated)).join("\n"), /^.*waits for the board's approval.*$/);
    assert.match((await kikiComments(asked)).join("\n"), /^.*waits for a person's answer.*$/);
    assert.deepEqual(await company.wakes(), []);

    await company.api("POST", `/approvals/${approval.id}/approve`);
    await sweepUntil("the approval's message is resolved", async () =>
      (await posts()).some(({ text }) => text.includes(`Resolved:* ~${gated.identifier} `)),
    );
    assert.equal((await posts()).length, 2);
  });
});
