// A provider outage and the board's routes, in the real Paperclip.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { until } from "./harness/index.js";
import { newWard } from "./harness/stalls.js";

describe("incidents", { concurrency: true }, () => {
  test("three agents that fail on a rate limit are one outage, and one success restarts the rest", async (t) => {
    const { company, watch, onlyPost, sweepUntilDone } = await newWard(t);
    const [agents, issues] = [[], []];
    for (const name of ["Ada", "Bo", "Cy"]) {
      agents.push(
        await company.agent(name, { onWake: "fails", data: "API Error: 429 rate_limit_error" }),
      );
      issues.push(
        await company.issue(`Of ${name}`, { status: "todo", assigneeAgentId: agents.at(-1).id }),
      );
    }
    await company.settle(9);

    await watch();
    await onlyPost(/The model provider is failing.*429.*3 issues/s);
    assert.deepEqual(
      (await company.status()).stalls.map(({ cause, nonResponses }) => [cause, nonResponses]),
      agents.map(() => ["provider-outage", 0]),
    );

    assert.deepEqual(await company.wakes(), []);

    for (const agent of agents) agent.behave("finishes");
    await company.api("POST", `/issues/${issues[0].id}/comments`, { body: "Try again." });
    for (const issue of issues) await sweepUntilDone(issue);
    await onlyPost(/Resolved.*The model provider is failing/);
    assert.equal((await company.wakes()).length, 2);
  });

  test("the board snoozes, acknowledges, exempts and wakes without Slack, and is named", async (t) => {
    const { company, sweep, becomes } = await newWard(t);
    const ada = await company.agent("Ada", { onWake: "finishes" });
    const issue = await company.stalledIssue("Blocked by a person", ada, { status: "blocked" });
    await company.backdate(issue, "2 hours");
    await company.configure({ reaper: { mode: "act", recoverParked: true } });
    await sweep();
    const about = { issueId: issue.id, incidentId: `issue:${issue.id}` };
    const ask = (path, more) => company.route("POST", path, { ...about, ...more });
    const states = async () => (await company.status()).incidents.map(({ state }) => state);
    assert.deepEqual(await states(), ["open"]);

    await ask("/incidents/snooze");
    assert.deepEqual(await states(), ["snoozed"]);
    await ask("/incidents/acknowledge");
    assert.deepEqual(await states(), ["acknowledged"]);
    await ask("/issues/exempt");
    assert.deepEqual(await states(), []);
    await assert.rejects(ask("/issues/wake"), { status: 409, message: /exempt/ });
    await ask("/issues/exempt", { exempt: false });
    assert.deepEqual(await company.wakes(), []);

    const { runId } = await ask("/issues/wake");
    await becomes(issue, "done");
    assert.equal((await company.runs(issue))[0].id, runId);
    const log = (await company.kikiActivity(issue)).map(({ action }) => action).join("\n");
    for (const deed of ["is parked", "Snoozed by local-board", "Acknowledged by local-board"]) {
      assert.ok(log.includes(deed), log);
    }
    assert.match(log, /Exempted from Kiki by local-board.*local-board asked for a wake/s);
  });

  test("an agent can call none of the board's routes", async (t) => {
    const { company, watch, onlyPost } = await newWard(t);
    const issue = await company.stalledIssue("Blocked", await company.agent("Ada"), {
      status: "blocked",
    });
    await company.backdate(issue, "2 hours");
    await watch();
    await onlyPost(/is parked/);

    const paths = ["/incidents/acknowledge", "/incidents/mend", "/issues/exempt", "/issues/wake"];
    const body = { companyId: company.id, issueId: issue.id, incidentId: `issue:${issue.id}` };
    const eve = await company.processAgent("Eve", {
      data: { paths, body },
      onWake: async ({ api, data }) => {
        const { writeFileSync } = await import("node:fs");
        const call = (path) => api("POST", `/plugins/kiki/api${path}`, data.body).catch((e) => e);
        const answers = await Promise.all(data.paths.map(call));
        writeFileSync("statuses.json", JSON.stringify(answers.map(({ status }) => status)));
      },
    });
    await company.api("POST", `/agents/${eve.id}/heartbeat/invoke`);
    const statuses = await until("Eve has tried", () =>
      JSON.parse(readFileSync(join(eve.adapterConfig.cwd, "statuses.json"), "utf8")),
    );

    assert.deepEqual(statuses, [403, 403, 403, 403]);
    const { incidents, exempt } = await company.status();
    assert.deepEqual([incidents[0].state, exempt, await company.wakes()], ["open", [], []]);
  });
});
