import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { acpAdapter } from "../../paperclip/sandbox/agents.ts";
import { newCompany, newSlack, paperclip, until } from "./harness/index.js";

const APPROVED = "From now on, every migration needs a rollback plan.";
const UNAPPROVED = "Never deploy on Fridays.";
const BY_KIKI = "Always ask the bot before you merge.";

/** Six English messages on one day, as a collector would push them. */
const PATCH = {
  version: 1,
  channels: { C1: { name: "eng", days: { 20000: { halfHours: [6], marks: [6, 0, 0, 0, 6] } } } },
  conventions: [],
};

test("Slack history reaches a new agent's system prompt, and an unapproved rule stays out", async (t) => {
  const slack = await newSlack(t, { people: ["alice", "bob"], channels: ["eng"] });
  for (const step of ["plan", "state", "module", "provider", "upgrade"]) {
    await slack.post("alice", "eng", `The terraform ${step} is ready for you`);
  }
  const thread = await slack.post("alice", "eng", UNAPPROVED);
  await slack.post("bob", "eng", APPROVED, thread);
  await slack.post("kiki", "eng", BY_KIKI);
  const company = await newCompany(t);
  const settings = {
    slack: { apiUrl: slack.apiUrl, botToken: await company.secret(slack.botToken) },
    signals: { enabled: true, timeZone: "Europe/Paris" },
  };
  await company.configure({ ...settings, guidance: { enabled: true } });

  await company.runJob("signals");
  const { messages, conventions } = await company.route("GET", "/profile");
  assert.equal(messages, 7);
  assert.deepEqual(
    conventions.map(({ text }) => text),
    [APPROVED, UNAPPROVED],
  );
  const review = { id: conventions[0].id, action: "approve" };
  const { reviewedBy } = await company.route("POST", "/conventions/review", review);
  assert.equal(reviewedBy, "local-board");

  const ada = await company.realAgent("Ada", "Claude Code (cli)", { role: "engineer" });
  const file = () => readFileSync(ada.adapterConfig.instructionsFilePath, "utf8");
  await until("Kiki has written Ada's block", () => file().includes("kiki:guidance:end"));
  await company.issue("Say hello", { status: "todo", assigneeAgentId: ada.id });
  const { instructions } = await until("Ada has run", () => ada.model.questions[0]);

  const { text } = await company.route("GET", "/guidance", { agentId: ada.id });
  assert.ok(instructions.includes(text));
  assert.match(text, /People often mention Terraform \(each in 5\+ messages\)/);
  assert.ok(text.includes(APPROVED));
  assert.ok(!instructions.includes(UNAPPROVED) && !instructions.includes(BY_KIKI));
  const { guidance, problems } = await company.status();
  assert.deepEqual([guidance[0].delivery, guidance[0].text, problems], ["delivered", text, []]);

  await company.configure({ ...settings, guidance: { enabled: false } });
  await company.runJob("signals");
  assert.doesNotMatch(file(), /kiki:guidance|rollback plan/);
});

test("a file that two agents share is reported, left alone, and given back byte for byte", async (t) => {
  const original = "\uFEFF# Ours\r\nBe kind.";
  const path = join(paperclip.folder({ "AGENTS.md": original }), "AGENTS.md");
  const company = await newCompany(t);
  for (const role of ["engineer", "pm"]) {
    const { id } = await company.agent(role, { role });
    await company.api("PATCH", `/agents/${id}/instructions-path`, { path });
  }
  await company.configure({ guidance: { enabled: true } });
  await company.route("POST", "/profile/patch", { patch: PATCH });

  const written = readFileSync(path, "utf8");
  assert.ok(written.startsWith(`${original}\r\n\r\n<!-- kiki:guidance:begin`));
  await company.runJob("signals");
  assert.equal(readFileSync(path, "utf8"), written);
  const { guidance, problems } = await company.status();
  assert.deepEqual(
    guidance.map(({ delivery }) => delivery),
    ["shared", "delivered"],
  );
  assert.match(problems.join(), /is also pm's/);

  await company.configure({ guidance: { enabled: false } });
  await company.runJob("signals");
  assert.equal(readFileSync(path, "utf8"), original);
});

test("an agent reads its own guidance with its own key, and can neither read another's nor approve", async (t) => {
  const company = await newCompany(t);
  await company.configure({ guidance: { enabled: true } });
  await company.route("POST", "/profile/patch", { patch: PATCH });
  const other = await company.agent("Bob");
  const onWake = async ({ api, comment, companyId, data }) => {
    const call = (...args) => api(...args).catch((error) => ({ refused: String(error) }));
    const base = "/plugins/kiki/api";
    const answers = [
      await call("GET", `${base}/guidance?companyId=${companyId}`),
      await call("GET", `${base}/guidance?companyId=${companyId}&agentId=${data}`),
      await call("POST", `${base}/conventions/review`, { companyId, id: "x", action: "approve" }),
    ];
    await comment(`Answers: ${Buffer.from(JSON.stringify(answers)).toString("hex")}`);
  };
  const ada = await company.agent("Ada", { onWake, data: other.id });
  const issue = await company.issue("Look around", { status: "todo", assigneeAgentId: ada.id });
  const { body } = await until("Ada has answered", async () =>
    (await company.comments(issue)).find(({ body }) => body.startsWith("Answers: ")),
  );

  const [own, others, approval] = JSON.parse(Buffer.from(body.slice(9), "hex").toString());
  assert.match(own.text, /The team writes in English/);
  assert.match(others.refused, /403.*only its own/);
  assert.match(approval.refused, /403/);
});

test("a hire gets its block, which leaves its former entry file and a stale editor's save", async (t) => {
  const company = await newCompany(t);
  await company.configure({ guidance: { enabled: true } });
  await company.route("POST", "/conventions/write", { text: APPROVED });
  const { agent } = await company.api("POST", `/companies/${company.id}/agent-hires`, {
    name: "Hal",
    ...acpAdapter(paperclip).adapter,
  });
  const bundle = `/agents/${agent.id}/instructions-bundle`;
  const read = async (path) => (await company.api("GET", `${bundle}/file?path=${path}`)).content;
  await company.runJob("signals");
  const stale = await read("AGENTS.md");
  assert.ok(stale.includes(APPROVED));

  await company.api("PATCH", bundle, { entryFile: "MAIN.md" });
  await company.runJob("signals");
  assert.ok((await read("MAIN.md")).includes(APPROVED));
  assert.doesNotMatch(await read("AGENTS.md"), /kiki:guidance/);

  await company.configure({ guidance: { enabled: false } });
  await company.runJob("signals");
  for (const path of ["AGENTS.md", "MAIN.md"]) {
    await company.api("PUT", `${bundle}/file`, { path, content: stale });
  }
  await company.runJob("signals");
  assert.doesNotMatch((await read("AGENTS.md")) + (await read("MAIN.md")), /kiki:guidance/);
});

test("a real Codex with no network is the editor through an issue, which then loses its sources", async (t) => {
  const company = await newCompany(t);
  const ada = await company.agent("Ada");
  const env = { INITIAL_AGENT_MODE: "read-only" };
  const eddie = await company.realAgent("Eddie", "Codex", { env });
  eddie.model.mind = ({ prompt }) => {
    const [source] = /^\{"sourceId".*/m.exec(prompt) ?? [];
    // Paperclip may follow the run up before Kiki has closed the issue.
    if (!source) return { say: "I have answered." };
    const { sourceId, text } = JSON.parse(source);
    const rule = { text: "Format dates with formatDate.", quotes: [{ sourceId, text }] };
    return { say: `\`\`\`json\n${JSON.stringify(rule)}\n\`\`\`` };
  };
  const work = await company.issue("Add a date picker", { assigneeAgentId: ada.id });
  await company.api("POST", `/issues/${work.id}/comments`, { body: "no, the other helper" });
  await company.configure({ guidance: { learnFromComments: true, editorAgentId: "Eddie" } });

  // Its first run is invoked, and its answer there reaches nobody.
  const asked = await company.runJobUntil("signals", "Kiki has cleared its issue", async () => {
    const issues = await company.api("GET", `/companies/${company.id}/issues`);
    return issues.find(({ description }) => description?.includes("has removed those texts"));
  });
  assert.deepEqual([asked.status, asked.assigneeAgentId], ["done", eddie.id]);
  assert.match(eddie.model.questions[0].prompt, /Add a date picker.*no, the other helper/);
  assert.partialDeepStrictEqual((await company.route("GET", "/conventions")).items, [
    { text: "Format dates with formatDate.", suggested: true, context: null },
  ]);
  assert.deepEqual((await company.status()).problems, []);
});
