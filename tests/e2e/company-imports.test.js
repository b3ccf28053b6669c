// The worker's `agents`, `projects` and `state` against the real Paperclip.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { newCompany, paperclip } from "./harness/index.js";
import { importsOf, installProbe } from "./harness/probe.js";

after(await installProbe(paperclip));

test("every agent is listed with why it cannot run", async (t) => {
  const company = await newCompany(t);
  const lin = await company.agent("Lin", { role: "cto", title: "Lead", capabilities: "Reviews" });
  await company.agent("Asleep", {
    reportsTo: lin.id,
    adapterConfig: { engine: "cli" },
    runtimeConfig: { heartbeat: { wakeOnDemand: false } },
  });
  await company.api("POST", `/agents/${(await company.agent("Paused")).id}/pause`);
  await company.api("POST", `/agents/${(await company.agent("Gone")).id}/terminate`);
  const dear = await company.agent("Dear", { budgetMonthlyCents: 1 });
  const cost = { agentId: dear.id, provider: "test", model: "none", costCents: 5 };
  await company.api("POST", `/companies/${company.id}/cost-events`, {
    ...cost,
    occurredAt: new Date().toISOString(),
  });
  await (await newCompany(t)).agent("Foreign");

  const agents = await importsOf(company).agents.all();
  assert.deepEqual(
    agents.map(({ name, availability, wakesOnDemand }) => [name, availability, wakesOnDemand]),
    [
      ["Lin", "available", true],
      ["Asleep", "available", false],
      ["Paused", "paused", true],
      ["Gone", "terminated", true],
      ["Dear", "over-budget", true],
    ],
  );
  assert.partialDeepStrictEqual(agents[0], {
    role: "cto",
    title: "Lead",
    capabilities: "Reviews",
    adapter: "claude_local",
    engine: undefined,
    dailyCapReached: false,
  });
  assert.partialDeepStrictEqual(agents[1], { reportsTo: lin.id, engine: "cli" });
});

test("an agent whose last run failed is available, with the error and its last success", async (t) => {
  const company = await newCompany(t);
  const { agents } = importsOf(company);
  const ada = await company.agent("Ada");
  const oldest = await company.seedRun(ada);
  const failed = { status: "failed", error_code: "timeout", error: "é".repeat(5_000) };
  const runs = [
    await company.seedRun(ada, undefined, { status: "timed_out" }),
    await company.seedRun(ada, undefined, { ...failed, started_at: null }),
    await company.seedRun(ada, undefined, failed),
  ];
  await company.seedRun(ada, undefined, { status: "cancelled" });
  await paperclip.sql("update agents set status = 'error' where id = $1", ada.id);

  const [{ availability, latestRuns, lastSuccessAt }] = await agents.all();
  const [{ run: success }] = await importsOf(company).tracker.runs([oldest.id]);
  assert.deepEqual([availability, lastSuccessAt], ["available", success.endedAt]);
  assert.deepEqual(
    latestRuns.map(({ id, state }) => [id, state]),
    [...runs.toReversed().map(({ id }) => [id, "failed"]), [oldest.id, "succeeded"]],
  );
  assert.equal(latestRuns[0].error, `timeout: ${"é".repeat(990)}…`);
});

test("a daily cap is reached when Paperclip starts to decline wakes", async (t) => {
  const company = await newCompany(t);
  const { agents, tracker } = importsOf(company);
  const ada = await company.agent("Ada", { runtimeConfig: { heartbeat: { maxDailyRuns: 2 } } });
  const isCapped = async () => (await agents.all())[0].dailyCapReached;
  await company.seedRun(ada, undefined, { started_at: new Date(Date.now() - 86_400_000) });
  await company.seedRun(ada);
  assert.equal(await isCapped(), false);
  await company.seedRun(ada);
  assert.equal(await isCapped(), true);
  assert.equal(
    await tracker.wake((await company.stalledIssue("Capped", ada)).id, "kiki: go"),
    undefined,
  );
});

test("spending counts the runs that executed, had no issue and wrote no comment", async (t) => {
  const company = await newCompany(t);
  const [ada, issue] = [await company.agent("Ada"), await company.issue("Any")];
  const usage_json = { inputTokens: 100, cachedInputTokens: 20, outputTokens: 3 };
  const since = BigInt(Date.now() - 60_000);
  const [started_at, finished_at] = [new Date(Date.now() - 50_000), new Date(Date.now() - 8_000)];
  await company.seedRun(ada, undefined, { usage_json, started_at, finished_at });
  await company.seedRun(ada, undefined, { usage_json: { inputTokens: 7, outputTokens: "many" } });
  await company.seedRun(ada, issue, { usage_json });
  await company.seedRun(ada, undefined, { usage_json, started_at: null });
  await company.seedRun(ada, undefined, { usage_json, created_at: new Date(0) });
  await paperclip.sql(
    "insert into issue_comments (company_id, issue_id, body, created_by_run_id) values ($1, $2, 'Hi', $3)",
    ...[company.id, issue.id, (await company.seedRun(ada, undefined, { usage_json })).id],
  );
  assert.partialDeepStrictEqual(await importsOf(company).agents.spendingWithoutIssue(since), [
    { agent: ada.id, runs: 2, seconds: 42n, tokens: 130n, costCents: 0n },
  ]);
});

test("instructions are replaced whole, in their mode, unless they changed or are read-only", async (t) => {
  const company = await newCompany(t);
  const { instructions } = importsOf(company);
  const { id } = await company.agent("Claude");
  const file = (await company.api("GET", `/agents/${id}`)).adapterConfig.instructionsFilePath;
  chmodSync(file, 0o640);
  const siblings = readdirSync(dirname(file));
  assert.partialDeepStrictEqual(await instructions.locate(id), {
    entry: file,
    isReadByAgent: true,
  });
  const original = await instructions.read(file);
  assert.deepEqual(Buffer.from(original), readFileSync(file));

  const content = Uint8Array.of(0xef, 0xbb, 0xbf, 0xe9, 13, 10);
  await instructions.write(file, original, content);
  assert.equal(statSync(file).mode & 0o777, 0o640);
  await assert.rejects(instructions.write(file, original, original), { tag: "refused" });
  chmodSync(file, 0o440);
  await assert.rejects(instructions.write(file, content, original), { tag: "refused" });
  assert.deepEqual(readFileSync(file), Buffer.from(content));
  assert.deepEqual(readdirSync(dirname(file)), siblings);

  // The Runner copies the file for each run.
  await paperclip.sql("update agents set adapter_type = 'paperclip_runner' where id = $1", id);
  assert.equal((await instructions.locate(id)).isReadByAgent, true);

  // As a newer Paperclip marks a folder that it restores from object storage.
  mkdirSync(join(file, "../../file-sync"));
  writeFileSync(join(file, "../../file-sync/durable-generation"), "");
  assert.equal((await instructions.locate(id)).isReadByAgent, false);

  const script = await company.processAgent("Script");
  assert.equal((await instructions.locate(script.id)).entry, undefined);
  await assert.rejects(importsOf(await newCompany(t)).instructions.locate(id), {
    tag: "not-found",
  });
});

test("paths are followed through symbolic links", async (t) => {
  const company = await newCompany(t);
  const { projects } = importsOf(company);
  const { id, cwd } = await company.project("Shop", { "src/cart.js": "" });
  const outside = paperclip.folder({ "deep/notes.txt": "" });
  symlinkSync(join(outside, "deep"), join(cwd, "link"));
  const bare = await company.api("POST", `/companies/${company.id}/projects`, { name: "Bare" });

  assert.deepEqual(await projects.all(), [
    { id, name: "Shop" },
    { id: bare.id, name: "Bare" },
  ]);
  assert.equal(await projects.workspace(id), cwd);
  assert.equal(await projects.workspace(bare.id), undefined);
  await assert.rejects(projects.workspace(randomUUID()), { tag: "not-found" });
  assert.deepEqual(
    await projects.realPaths(id, [
      "./src/cart.js",
      "link/notes.txt",
      "link/..",
      "missing",
      "nul\0",
    ]),
    [join(cwd, "src/cart.js"), join(outside, "deep/notes.txt"), outside, undefined, undefined],
  );
});

test("state comes back as the text that was written, to its own company only", async (t) => {
  const [{ state }, other] = [importsOf(await newCompany(t)), importsOf(await newCompany(t))];
  for (const text of ["123", '{"b":1, "a":"\\u0000 é"}', ""]) {
    await state.write("reaper", text);
    assert.equal(await state.read("reaper"), text);
  }
  assert.equal(await other.state.read("reaper"), undefined);
});
