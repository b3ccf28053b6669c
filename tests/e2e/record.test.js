// `host-sim record` against the real Paperclip with logins, and the replay of what it wrote.
// KEEP_RECORDING=tests/recordings/live.jsonl renews the recording that host-sim's own tests replay.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { copyFile, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { newCompany, operator, paperclip, until } from "./harness/logins.js";
import { program } from "./harness/programs.js";

const root = join(import.meta.dirname, "../..");
const simulator = program("host-sim");

async function hostSim(...args) {
  const env = { ...process.env, PAPERCLIP_API_KEY: operator.key };
  return (await promisify(execFile)(simulator, args, { cwd: root, env })).stdout;
}

async function recordAndReplay(t, company, ...settings) {
  const folder = await mkdtemp(join(tmpdir(), "kiki-recording-"));
  t.after(() => rm(folder, { recursive: true }));
  const file = join(folder, "company.jsonl");
  await hostSim("record", "--url", paperclip.url, "--company", company.id, "-o", file);
  const options = ["--json", "--component", "dist/kiki/kiki.wasm", ...settings];
  const [replay] = JSON.parse(await hostSim("replay", file, ...options)).replays;
  const wakes = (issue) =>
    replay.timeline.filter(
      (line) => line.issue === `ISSUE-${issue.issueNumber}` && line.text.startsWith("wakes "),
    );
  return { file, text: await readFile(file, "utf8"), replay, wakes };
}

test("replaying a recording gives the reminders that Kiki gave live", async (t) => {
  await hostSim("--version");
  const company = await newCompany(t, "Umbrella");
  const deaf = await company.agent("Dorothea");
  const keen = await company.agent("Konstantin", { onWake: "finishes" });
  const ignored = await company.stalledIssue("Confidential one", deaf, { status: "in_review" });
  const finished = await company.stalledIssue("Confidential two", keen);
  const shelved = await company.issue("Confidential three", { status: "backlog" });
  await company.api("POST", `/issues/${shelved.id}/comments`, { body: "Confidential remark" });
  await company.configure({ reaper: { mode: "act", stallAfter: "8s", limit: 2 } });
  await company.runJobUntil("heartbeat", "the escalation", async () => {
    return (await company.status()).incidents.length > 0;
  });

  const { file, text, replay, wakes } = await recordAndReplay(t, company);

  const issues = [ignored, finished, shelved];
  const live = await Promise.all(issues.map(async (issue) => (await company.wakes(issue)).length));
  assert.deepEqual(live, [2, 1, 0]);
  assert.deepEqual(
    issues.map((issue) => wakes(issue).length),
    live,
  );
  assert.match(replay.notice, /cannot react to wakes they never got/);
  assert.doesNotMatch(text, /Confidential|Dorothea|Konstantin|Umbrella|UMB-|[0-9a-f]{8}-/);
  if (process.env.KEEP_RECORDING) await copyFile(file, join(root, process.env.KEEP_RECORDING));
});

test("a company that never had Kiki can be backtested, with who did what", async (t) => {
  const company = await newCompany(t);
  const idle = await company.agent("Idle");
  const broken = await company.agent("Broken", { onWake: "fails" });
  const blocker = await company.issue("Blocker", { status: "backlog" });
  const stalled = await company.stalledIssue("Stalled", idle);
  const waiting = await company.stalledIssue("Waiting", idle, { blockedByIssueIds: [blocker.id] });
  const failing = await company.issue("Failing", { status: "todo", assigneeAgentId: broken.id });
  await until("the failed run", async () => (await company.runs(failing))[0]?.status === "failed");
  for (const issue of [blocker, stalled, waiting]) await company.backdate(issue, "3 hours");
  await company.api("PATCH", `/issues/${blocker.id}`, { status: "cancelled" });
  await company.api("POST", `/agents/${broken.id}/pause`);

  const { replay, wakes } = await recordAndReplay(t, company, "--set", "reaper.stallAfter=2h");

  assert.deepEqual([wakes(stalled).length, wakes(waiting).length], [1, 0]);
  const told = replay.timeline.map(({ who, issue, text }) => `${who} ${issue} ${text}`).join("\n");
  assert.match(told, new RegExp(`person ISSUE-${blocker.issueNumber} edits it: cancelled`));
  assert.match(told, new RegExp(`agent-2 ISSUE-${failing.issueNumber} run fails`));
  assert.match(told, /changes agent-2: paused/);
  assert.deepEqual(await company.kikiActivity(), []);
});

test("a replay gives the causes that need a run's ending or a hold", async (t) => {
  const company = await newCompany(t);
  const ada = await company.agent("Ada");
  const [locked, stopped, held] = await Promise.all(
    ["Locked", "Stopped", "Held"].map((title) =>
      company.stalledIssue(title, ada, { status: "in_review" }),
    ),
  );
  await company.seedRun(ada, locked, {
    status: "failed",
    error_code: "adapter_failed",
    error: "Prompt is too long for Dorothea",
    usage_json: { inputTokens: 700, outputTokens: 50 },
  });
  await company.seedRun(ada, stopped, {
    status: "cancelled",
    result_json: { cancelledByActorType: "user" },
  });
  await company.api("POST", `/issues/${held.id}/tree-holds`, { mode: "pause", reason: "Not yet" });

  const { text, replay } = await recordAndReplay(t, company, "--set", "reaper.stallAfter=1s");

  const stall = (issue) =>
    replay.status.stalls.find(({ issueId }) => issueId === `ISSUE-${issue.issueNumber}`);
  assert.partialDeepStrictEqual([locked, stopped, held].map(stall), [
    { cause: "failing", failure: "context" },
    { cause: "on-hold" },
    { cause: "on-hold" },
  ]);
  assert.match(text, /"tokens":750/);
  assert.doesNotMatch(text, /Dorothea|Not yet|missing/);
});
