// Agents on the default engine that fail, run away or are held, and what a person does about it.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { incidentsOf, press } from "../../paperclip/sandbox/remedies.ts";
import { paperclip, until } from "./harness/index.js";
import { withPrivacy } from "./harness/privacy.js";
import { newWard } from "./harness/stalls.js";

const assign = (company, title, { id }) =>
  company.issue(title, { status: "todo", assigneeAgentId: id });

describe("failures", { concurrency: 4 }, () => {
  test("work that waits for a retry goes to another agent, who is woken", async (t) => {
    const { company, watch } = await newWard(t);
    const ada = await company.agent("Ada", { onWake: "needsLogin" });
    const lin = await company.agent("Lin", { onWake: "finishes" });
    const issue = await assign(company, "Waits for a retry", ada);
    const putOff = `update heartbeat_runs set scheduled_retry_at = now() + interval '1 hour'
      where agent_id = $1 and status = 'scheduled_retry' returning id`;
    await until("a retry waits", async () => (await paperclip.sql(putOff, ada.id)).length);

    await watch();
    const incident = await company.runJobUntil("heartbeat", "there is an incident", async () =>
      (await incidentsOf(company)).at(0),
    );
    await press(company, incident, { remedy: "reassign", agentId: lin.id });
    await company.becomes(issue, "done");
    assert.partialDeepStrictEqual(await company.wakes(issue), [{ assigneeAgentId: lin.id }]);
  });

  test("a run that prints for longer than maxRun is a runaway, which the brake keeps stopped", async (t) => {
    const { company, watch, sweep, onlyPost, stallOf } = await newWard(t);
    const ada = await company.agent("Ada", { onWake: "printsForever" });
    const issue = await assign(company, "Endless", ada);
    await until("Ada prints", () => ada.prompts().length);
    const [run] = await company.runs(issue);
    const hoursAgo = "now() - interval '5 hours'";
    await paperclip.sql(
      `update heartbeat_runs set created_at = ${hoursAgo}, started_at = ${hoursAgo} where id = $1`,
      run.id,
    );

    await watch();
    await onlyPost(/Ada/);
    assert.partialDeepStrictEqual(await stallOf(issue), { cause: "runaway", runId: run.id });

    await press(company, (await incidentsOf(company))[0], { remedy: "brake" });
    await company.settle();
    await sweep();
    assert.deepEqual(
      (await company.runs(issue)).map(({ status }) => status),
      ["cancelled"],
    );
    assert.deepEqual(await company.wakes(), []);
  });

  test("a held tree, a paused project, a daily cap and a cancelled run are decisions", async (t) => {
    const { company, watch, sweep, posts, stallOf } = await newWard(t);
    const ada = await company.agent("Ada", { onWake: "hangs" });
    const cancelled = await assign(company, "Cancelled by a person", ada);
    await until("Ada hangs", () => ada.prompts().length);
    await company.api("POST", `/heartbeat-runs/${(await company.runs(cancelled))[0].id}/cancel`);
    const project = await company.project("Shop");
    await paperclip.sql(
      "update projects set paused_at = now(), pause_reason = 'manual' where id = $1",
      project.id,
    );
    const capped = await company.agent("Cy", { runtimeConfig: { heartbeat: { maxDailyRuns: 1 } } });
    await company.seedRun(capped);
    const held = await company.stalledIssue("Held", ada);
    await company.api("POST", `/issues/${held.id}/tree-holds`, { mode: "pause", reason: "Wait" });
    const issues = [
      ...[cancelled, held, await company.stalledIssue("Capped", capped)],
      await company.stalledIssue("In a paused project", ada, { projectId: project.id }),
    ];
    await company.settle();
    for (const issue of issues) await company.backdate(issue, "2 hours");

    await watch();
    await sweep();
    for (const issue of issues) assert.equal((await stallOf(issue))?.cause, "on-hold", issue.title);
    assert.deepEqual([await posts(), await company.kikiActivity()], [[], []]);
  });

  test("the brake stops two agents that pass an issue back and forth, and a release leaves nothing", async (t) => {
    const { company, watch, sweepUntil, sweepUntilDone, onlyPost } = await newWard(t);
    const passesItOn = ({ update, data }) => update({ assigneeAgentId: data, comment: "Yours." });
    const ida = await company.agent("Ida");
    const jo = await company.agent("Jo", { onWake: passesItOn, data: ida.id });
    ida.behave(passesItOn, jo.id);
    const issue = await assign(company, "Hot potato", ida);

    await watch({ brake: true, loopRuns: 3 });
    const brake = await sweepUntil(
      "it is stopped",
      async () => (await company.reread(issue)).blockedBy[0],
    );
    await company.settle();
    await onlyPost(new RegExp(issue.identifier));
    const [incident] = await incidentsOf(company);
    assert.equal(incident.cause, "looping");

    for (const agent of [ida, jo]) agent.behave("finishes");
    await press(company, incident, { remedy: "release" });
    await sweepUntilDone(issue);
    assert.deepEqual((await company.reread(issue)).blockedBy, []);
    assert.equal((await company.reread(brake)).status, "cancelled");
  });

  test("a responder's :wrench: drops a dead blocker, and nobody else's does", async (t) => {
    const { company, watch, onlyPost, react, poll, edit, sweepUntil, thread, becomes } =
      await newWard(t);
    const ada = await company.agent("Ada", { onWake: "finishes" });
    const blocker = await company.issue("Dropped");
    const issue = await company.stalledIssue("Waits", ada, { blockedByIssueIds: [blocker.id] });
    await edit(blocker, { status: "cancelled" });
    for (const each of [blocker, issue]) await company.backdate(each, "2 hours");
    await watch();
    const post = await onlyPost(/:wrench:/);

    await react(post, "wrench", "mallory");
    await poll();
    assert.equal((await company.reread(issue)).blockedBy.length, 1);
    await react(post, "wrench");
    await poll();
    await becomes(issue, "done");
    await sweepUntil("the fix is confirmed", async () =>
      (await company.route("GET", "/results")).mends.some(({ state }) => state === "mended"),
    );
    assert.match((await thread(post)).join("\n"), /alice/);
  });

  test("an agent's question reaches Slack, and a responder's reply reaches the agent", async (t) => {
    const { company, watch, onlyPost, reply, poll, becomes, sweepUntilDone } = await newWard(t);
    const ada = await company.agent("Ada", {
      onWake: ({ told, say, update }) =>
        told.includes("the cerulean one")
          ? update({ status: "done" })
          : say("Which logo goes on the banner?"),
    });
    const issue = await assign(company, "Banner", ada);
    await becomes(issue, "blocked");
    await company.settle();
    await company.backdate(issue, "2 hours");
    await watch();
    const post = await onlyPost(/Which logo goes on the banner\?/);

    await reply(post, "<@U0KIKI> Use the cerulean one.");
    await poll();
    await sweepUntilDone(issue);
    assert.match((await company.wakes(issue))[0].reason, /^kiki: .*Use the cerulean one\./s);
  });
});

test("an issue that turns private leaves the page, the status and Slack", async (t) => {
  const { company, watch, sweep, onlyPost, posts } = await newWard(t);
  const set = await withPrivacy(t, paperclip);
  const ada = await company.agent("Ada", { onWake: "finishes" });
  const blocked = { status: "blocked" };
  const [never, later] = [
    await company.stalledIssue("Secret from the start", ada),
    await company.stalledIssue("Secret later", ada, blocked),
  ];
  for (const issue of [never, later]) await company.backdate(issue, "2 hours");
  await set("issues", never, "visibility", "private");
  await watch();
  await onlyPost(new RegExp(later.identifier));

  await set("issues", later, "privacy_parent_issue_id", never.id);
  const shown = async () => {
    const paths = ["/status", "/stalls", "/incidents", "/results"];
    return JSON.stringify(await Promise.all(paths.map((path) => company.route("GET", path))));
  };
  const secrets = new RegExp(`Secret|${never.identifier}|${later.identifier}`);
  assert.doesNotMatch(await shown(), secrets);
  await sweep();
  assert.doesNotMatch((await shown()) + JSON.stringify(await posts()), secrets);
  assert.deepEqual(await company.wakes(), []);
});
