// A person stops a loop on Kiki's page, and releases it.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { press } from "../../paperclip/sandbox/remedies.ts";
import { newTab, pressRemedy } from "./harness/browser.js";
import { newCompany, paperclip, until } from "./harness/index.js";

const PATIENCE = { timeoutMs: 240_000, everyMs: 500 };

/** The company's one incident, once a sweep finds that it offers this remedy. */
function offering(company, remedy) {
  return company.runJobUntil("heartbeat", `${remedy} is on offer`, async () => {
    const [incident] = (await company.route("GET", "/incidents")).items;
    return incident?.remedies.some(({ id }) => id === remedy) && incident;
  });
}

async function releaseUntilDone(company, issue, page) {
  await page.reload();
  await pressRemedy(page, "release");
  const mend = await company.runJobUntil("heartbeat", "the release has ended", async () => {
    await company.hurry();
    const { mends } = await company.route("GET", "/results");
    return mends.find(({ remedy, state }) => remedy === "release" && state !== "working");
  });
  assert.equal(mend.state, "mended", mend.detail);
  await company.becomes(issue, "done");
  assert.deepEqual((await company.reread(issue)).blockedBy, []);
}

/** The run that writes comment number `staysAt`, or a later one, goes on afterwards. */
async function mentions({ api, comment, issueId, data: { name, id, staysAt } }) {
  await comment(`[@${name}](agent://${id}) What do you think?`);
  const { length } = await api("GET", `/issues/${issueId}/comments`);
  if (length >= staysAt) await new Promise(() => setInterval(() => api("GET", "/health"), 10_000));
}

const passesOn = ({ update, data }) => update({ assigneeAgentId: data, status: "todo" });

async function twoAgents(t) {
  const company = await newCompany(t);
  await company.configure({ reaper: { mode: "act", loopRuns: 4 } });
  const [ada, bob] = [await company.processAgent("Ada"), await company.processAgent("Bob")];
  const start = () => company.issue("Loops", { status: "todo", assigneeAgentId: ada.id });
  return { company, ada, bob, start };
}

describe("the brake", { concurrency: true }, () => {
  test("stops two agents that wake each other by mentions, and can be released", async (t) => {
    const [{ company, ada, bob, start }, page] = [await twoAgents(t), await newTab(t)];
    ada.behave(mentions, { name: "Bob", id: bob.id });
    bob.behave(mentions, { name: "Ada", id: ada.id, staysAt: 4 });
    const issue = await start();
    // The hardest moment: Bob's run has left the assignee a wake, which outlives a cancel.
    const hasLooped = async () => {
      const said = await company.comments(issue);
      return said.length >= 4 && said.at(-1).authorAgentId === bob.id;
    };
    await until("they have looped", hasLooped, PATIENCE);
    await offering(company, "brake");

    await page.goto(company.pageUrl);
    await pressRemedy(page, "brake");
    const started = async () => (await company.runs(issue)).filter(({ startedAt }) => startedAt);
    const { length } = await started();
    assert.deepEqual(await company.api("GET", `/issues/${issue.id}/live-runs`), []);
    // Paperclip's own recovery is what would bring that wake back.
    await company.settle();
    assert.match((await offering(company, "release")).evidence, /stopped/);
    assert.equal((await started()).length, length);

    await company.configure({ reaper: { mode: "off", loopRuns: 4 } });
    await page.reload();
    await page.getByText("Kiki stopped acting with 1 brake on").waitFor();
    await company.configure({ reaper: { mode: "act", loopRuns: 4 } });

    ada.behave("finishes");
    bob.behave("silent");
    await releaseUntilDone(company, issue, page);
    assert.equal((await company.reread(issue)).assigneeAgentId, ada.id);
  });

  test("can be released while Paperclip holds the issue for its former assignee's run", async (t) => {
    const [{ company, ada, bob, start }, page] = [await twoAgents(t), await newTab(t)];
    ada.behave(passesOn, bob.id);
    bob.behave(passesOn, ada.id);
    const issue = await start();
    await until("they have looped", async () => (await company.runs(issue)).length > 5, PATIENCE);

    // Each pass opens a recovery action for a moment, and Paperclip holds the issue if its sweep
    // comes just then. To open the latest anew saves waiting for that.
    const isHeld = async () => {
      const [held] = await paperclip.sql(
        `select from issue_recovery_actions
        where company_id = $1 and evidence #>> '{automaticRecovery,replay}' = 'blocked'`,
        company.id,
      );
      if (held) return true;
      await paperclip.sql(
        `update issue_recovery_actions set status = 'active', id = gen_random_uuid()
        where status = 'cancelled' and id = (
          select id from issue_recovery_actions where company_id = $1 order by created_at desc limit 1)`,
        company.id,
      );
    };
    await company.hurryUntil("Paperclip holds the issue", isHeld);
    await company.settle();
    const { agentId } = (await company.reread(issue)).executionBlocker;
    const other = agentId === ada.id ? bob : ada;
    await paperclip.sql(
      "update issues set assignee_agent_id = $2 where id = $1",
      issue.id,
      other.id,
    );
    for (const agent of [ada, bob]) agent.behave("finishes");

    await offering(company, "brake");
    await page.goto(company.pageUrl);
    await pressRemedy(page, "brake");
    await offering(company, "release");
    await releaseUntilDone(company, issue, page);
  });

  test("names the way out if the agent whose run it stopped is then terminated", async (t) => {
    const { company, ada, bob, start } = await twoAgents(t);
    ada.behave(mentions, { name: "Bob", id: bob.id, staysAt: 5 });
    bob.behave(mentions, { name: "Ada", id: ada.id });
    const issue = await start();
    await until("Ada stays", async () => (await company.comments(issue)).length >= 5, PATIENCE);
    await press(company, await offering(company, "brake"), { remedy: "brake" });
    await company.settle();
    await company.api("POST", `/agents/${ada.id}/terminate`);

    const incident = await company.runJobUntil("heartbeat", "Paperclip holds it", async () => {
      await company.hurry();
      const [found] = (await company.route("GET", "/incidents")).items;
      return found?.remedies.some(({ confirm }) => confirm) && found;
    });
    assert.deepEqual(incident.remedies.map(({ id }) => id).sort(), ["reassign", "release"]);
    const request = { remedy: "reassign", agentId: bob.id, runOutcome: "not_performed" };
    const mend = await press(company, incident, request);
    assert.equal(mend.state, "failed");
    assert.match(mend.detail, /Cancel this issue, then copy its work/);

    bob.behave("finishes");
    // In this order, or Paperclip takes the copy for a duplicate and makes none.
    await company.api("PATCH", `/issues/${issue.id}`, { status: "cancelled" });
    const copy = await company.issue(issue.title, { status: "todo", assigneeAgentId: bob.id });
    await company.becomes(copy, "done");
    await company.runJob("heartbeat");
    assert.deepEqual((await company.route("GET", "/incidents")).items, []);
  });
});
