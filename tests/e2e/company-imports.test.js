// The worker's `agents`, `projects` and `state` against the real Paperclip.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { newCompany, paperclip, until } from "./harness/index.js";
import { importsOf, installProbe } from "./harness/probe.js";

after(await installProbe());

test("every agent is listed with why it cannot run", async (t) => {
  const company = await newCompany(t);
  const lin = await company.agent("Lin", { role: "cto", title: "Lead", capabilities: "Reviews" });
  await company.agent("Asleep", {
    reportsTo: lin.id,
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
    hasInstructions: false,
  });
  assert.equal(agents[1].reportsTo, lin.id);
});

test("an agent whose last run failed is available, with the error and its last success", async (t) => {
  const company = await newCompany(t);
  const { agents } = importsOf(company);
  const ada = await company.agent("Ada");
  const runOnce = async () => {
    const id = await agents.invoke(ada.id, "Go", "kiki_test");
    return until("the run ends", async () =>
      (await agents.all()).find(({ lastRun }) => lastRun?.id === id),
    );
  };
  const { lastRun: success } = await runOnce();
  ada.behave("fails");
  const { availability, lastRun, lastSuccessAt } = await runOnce();
  assert.deepEqual(
    [availability, lastRun.state, lastSuccessAt],
    ["available", "failed", success.endedAt],
  );
  assert.match(lastRun.error, /exited with code 1/);
});

test("instructions are replaced whole, in their mode, unless they changed or are read-only", async (t) => {
  const company = await newCompany(t);
  const { agents } = importsOf(company);
  const { id } = await company.recordingAgent("Claude");
  const file = (await company.api("GET", `/agents/${id}`)).adapterConfig.instructionsFilePath;
  chmodSync(file, 0o640);
  const siblings = readdirSync(dirname(file));
  const original = await agents.readInstructions(id);
  assert.deepEqual(Buffer.from(original), readFileSync(file));

  const content = Uint8Array.of(0xef, 0xbb, 0xbf, 0xe9, 13, 10);
  await agents.writeInstructions(id, original, content);
  assert.equal(statSync(file).mode & 0o777, 0o640);
  await assert.rejects(agents.writeInstructions(id, original, original), { tag: "refused" });
  chmodSync(file, 0o440);
  await assert.rejects(agents.writeInstructions(id, content, original), { tag: "refused" });
  assert.deepEqual(readFileSync(file), Buffer.from(content));
  assert.deepEqual(readdirSync(dirname(file)), siblings);

  assert.equal(await agents.readInstructions((await company.agent("Script")).id), undefined);
  await assert.rejects(importsOf(await newCompany(t)).agents.readInstructions(id), {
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
