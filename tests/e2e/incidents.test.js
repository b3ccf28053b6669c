// A provider outage and the board's routes, in the real Paperclip.

import assert from "node:assert/strict";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { paperclip, until } from "./harness/index.js";
import { newWard } from "./harness/stalls.js";

/** Stands in for the Claude CLI, which fails with the text of the file `outage` while there is one. */
const CLAUDE = `#!/bin/sh
case "$*" in *--print*) ;; *) echo "2.1.0 (Claude Code)"; exit;; esac
cat >/dev/null
error=$(cat "$(dirname "$0")/outage" 2>/dev/null) && failed=true || failed=false
echo '{"type":"system","subtype":"init","session_id":"s"}'
echo '{"type":"result","subtype":"success","session_id":"s","is_error":'$failed',"result":"'"$error"'"}'
! $failed
`;

describe("incidents", { concurrency: true }, () => {
  test("three agents that fail on a rate limit are one outage, which one success ends", async (t) => {
    const { company, watch, onlyPost } = await newWard(t);
    const cwd = paperclip.folder({ claude: CLAUDE, outage: "API Error: 429 rate_limit_error" });
    chmodSync(join(cwd, "claude"), 0o755);
    const adapterConfig = { engine: "cli", command: join(cwd, "claude"), cwd };
    const agents = [];
    for (const name of ["Ada", "Bo", "Cy"]) {
      agents.push(await company.agent(name, { adapterType: "claude_local", adapterConfig }));
      await company.issue(`Of ${name}`, { status: "todo", assigneeAgentId: agents.at(-1).id });
    }

    await watch();
    await onlyPost(/The model provider is failing.*429.*3 issues/s);
    assert.deepEqual(
      (await company.status()).stalls.map(({ cause, nonResponses }) => [cause, nonResponses]),
      agents.map(() => ["provider-outage", 0]),
    );

    rmSync(join(cwd, "outage"));
    await company.api("POST", `/agents/${agents[0].id}/heartbeat/invoke`);
    await onlyPost(/Resolved.*The model provider is failing/);
    assert.deepEqual(await company.wakes(), []);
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

    const paths = ["/incidents/acknowledge", "/incidents/snooze", "/issues/exempt", "/issues/wake"];
    const body = { companyId: company.id, issueId: issue.id, incidentId: `issue:${issue.id}` };
    const eve = await company.agent("Eve", {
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
