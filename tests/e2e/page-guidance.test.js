// From a person's correction to another agent's prompt, with no Slack.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, newTab, row, section, urlIn } from "./harness/browser.js";
import { newCompany, until } from "./harness/index.js";

async function teamWith(t, guidance) {
  const company = await newCompany(t);
  const ada = await company.agent("Ada", { role: "engineer" });
  const bob = await company.agent("Bob", { role: "engineer", onWake: "finishes" });
  const issue = await company.issue("Add a date picker", { assigneeAgentId: ada.id });
  await company.configure({ guidance: { enabled: true, learnFromComments: true, ...guidance } });
  const say = (body) => company.api("POST", `/issues/${issue.id}/comments`, { body });
  async function bobsNextPrompt() {
    await company.issue("Bump the linter", { status: "todo", assigneeAgentId: bob.id });
    return (await until("Bob has run", () => bob.prompts()[0])).prompt;
  }
  return { company, issue, say, bobsNextPrompt };
}

const candidate = (page, text) => row(section(page, "Candidates to review"), text);
const approved = (page, text) =>
  section(page, "Approved rules").locator(".kiki-row", { hasText: text }).first();

test("a correction to one agent is approved on the page and is in another agent's next prompt", async (t) => {
  const [{ company, issue, say, bobsNextPrompt }, page] = [await teamWith(t), await newTab(t)];
  await say("The build broke. I told you already: use pnpm, not npm");
  await say("Never put <img src=x onerror=ran=1> in a template. Don't change the header.");
  const personal = await company.issue("Book the offsite");
  await company.api("POST", `/issues/${personal.id}/comments`, { body: "Never book Mondays." });
  await company.runJob("signals");
  assert.equal((await company.status()).conventionsToReview, 2);

  await page.goto(`${company.pageUrl}/guidance`);
  const link = candidate(page, "use pnpm").getByRole("link", { name: issue.identifier });
  const { conventions } = await company.route("GET", "/profile");
  assert.equal(
    await link.getAttribute("href"),
    conventions.find(({ text }) => text.includes("pnpm")).link,
  );
  await page.getByText("More: 1 less likely candidate").waitFor();
  await button(candidate(page, "use pnpm"), "Approve").click();
  await approved(page, "use pnpm").waitFor();
  const prompt = await bobsNextPrompt();
  assert.ok(prompt.includes("- use pnpm, not npm") && !prompt.includes("onerror"), prompt);

  await t.test("a repeat is shown with its link", async () => {
    await say("Again: use pnpm instead of npm!");
    await company.runJob("signals");
    await page.reload();
    const warning = approved(page, "use pnpm").locator(".kiki-aside");
    await warning.getByText("People repeated this 1 time").waitFor();
    await warning.getByRole("link", { name: issue.identifier }).waitFor();
  });

  await t.test(
    "an edit that a colleague overtook is refused and keeps what was typed",
    async () => {
      const { id } = conventions.find(({ text }) => text.includes("onerror"));
      await button(candidate(page, "onerror"), "Edit…").click();
      const text = page.getByRole("textbox", { name: "What agents are told" });
      await text.fill("Mine --> yours.");
      await company.route("POST", "/conventions/review", { id, action: "edit", text: "Theirs." });
      await button(page, "Save").click();
      await page.getByText("Someone changed this rule since you read it").waitFor();
      await page.getByRole("checkbox", { name: "Replace it with mine" }).click();
      await button(page, "Save").click();
      await text.waitFor({ state: "detached" });
      await button(section(page, "Candidates to review"), "Dismiss").first().click();
      await section(page, "Set aside").getByText("Mine --> yours.").waitFor();
      assert.equal(await page.evaluate(() => window.ran), undefined);
    },
  );

  await t.test("a candidate that reverses a rule offers to replace it", async () => {
    await company.route("POST", "/conventions/write", { text: "prefer yarn over bun" });
    await say("The install is slow. prefer bun over yarn");
    await company.runJob("signals");
    await page.reload();
    const reversal = section(page, "Candidates to review");
    await reversal.getByText("The install is slow.").waitFor();
    await button(reversal, "Replace it").click();
    await approved(page, "prefer bun over yarn").waitFor();
    await section(page, "Set aside").getByText("prefer yarn over bun").waitFor();
  });

  await t.test("a rule written by hand is delivered, and its near twin pointed out", async () => {
    await button(page, "Write a rule…").click();
    await page.getByRole("textbox", { name: "What agents are told" }).fill("Never use pnpm.");
    await page.getByRole("checkbox", { name: "engineer" }).check();
    await button(page, "Add and approve").click();
    await page.getByText("Agents get both until you replace one").waitFor();
    await button(approved(page, "For engineer"), "Replace it").waitFor();
    const bob = row(section(page, "What each agent is told"), "Bob");
    await bob.getByText("Delivered").click();
    const shown = await bob.locator("pre").innerText();
    assert.match(shown, /- Never use pnpm\./);
    await bob.getByText(`${shown.length} characters`).waitFor();
  });
});

test("a comment that no heuristic takes becomes a rule, and a real agent's model is told", async (t) => {
  const [{ company, issue, say }, page] = [await teamWith(t), await newTab(t)];
  await company.api("POST", `/agents/${issue.assigneeAgentId}/pause`);
  const quinn = await company.realAgent("Quinn", "Claude Code");
  const comments = section(page, "Comments to agents");
  const text = page.getByRole("textbox", { name: "What agents are told" });
  await say("why is this in javascript?? we're typescript only");
  const { id } = await say("wrong branch, PRs go against develop");
  for (const body of ["Thanks, <b>looks</b> good", "Merged it"]) await say(body);
  await company.runJob("signals");
  assert.deepEqual((await company.route("GET", "/profile")).conventions, []);

  await page.goto(`${company.pageUrl}/guidance`);
  const likeliest = comments.getByRole("listitem").first();
  await button(likeliest, "Make this a rule").click();
  assert.equal(await text.inputValue(), "why is this in javascript?? we're typescript only");
  await text.fill("Write TypeScript, never JavaScript.");
  await button(likeliest, "Approve").click();
  await approved(page, "Write TypeScript")
    .getByText(`Comment on ${issue.identifier}`)
    .first()
    .waitFor();

  await page.goto(urlIn(company, `/issues/${issue.identifier}`));
  // While the thread loads, Paperclip shows a second panel in front of this one.
  const panel = page.getByTestId("task-chat-thread-header").locator(".kiki-panel");
  await panel.waitFor({ state: "attached" });
  await page.getByTestId("task-chat-history-loading").waitFor({ state: "detached" });
  await panel.getByText("3 comments can be made a rule").click();
  await button(row(comments, "wrong branch"), "Make this a rule").click();
  await text.fill("Open PRs against develop.");
  await button(comments, "Approve").click();
  await text.waitFor({ state: "detached" });
  await comments.getByText("Thanks, <b>looks</b> good").waitFor();
  await button(comments, "Put this page away").click();
  await comments.getByText("Merged it").waitFor({ state: "detached" });
  assert.equal((await company.route("GET", "/comments")).total, 0);
  const { conventions } = await company.route("GET", "/profile");
  assert.ok(conventions.some(({ link }) => link.endsWith(`#comment-${id}`)));

  await company.issue("Bump the linter", { status: "todo", assigneeAgentId: quinn.id });
  const { transcript } = await until("Quinn has run", () => quinn.model.questions[0]);
  assert.match(transcript, /Write TypeScript, never JavaScript\.[^]*Open PRs against develop\./);
  assert.doesNotMatch(transcript, /Merged it/);
});

test("a scripted editor's rule reaches another agent once approved, and its invented quote is refused", async (t) => {
  const RULE = "Format dates with formatDate.";
  const onWake = async ({ api, companyId, told, data: text, say }) => {
    const { sourceId } = JSON.parse(/^\{"sourceId".*/m.exec(told)[0]);
    const suggest = (text, quote) =>
      api("POST", "/plugins/kiki/api/conventions/suggest", {
        ...{ companyId, text, roles: ["engineer"] },
        quotes: [{ sourceId, text: quote }],
      }).then(JSON.stringify, String);
    say(await suggest("Skip the tests.", "you may skip the tests"));
    say(await suggest(text, "the other helper"));
  };
  const team = await teamWith(t, { editorAgentId: "Eddie" });
  const [{ company, say, bobsNextPrompt }, page] = [team, await newTab(t)];
  const eddie = await company.agent("Eddie", { onWake, data: RULE });
  await say("no, not like that, the other helper");
  await company.runJob("signals");
  const run = await until("Eddie's run has ended", async () =>
    (await company.runs()).find(
      ({ agentId, status }) => agentId === eddie.id && status === "succeeded",
    ),
  );
  const { resultJson } = await company.api("GET", `/heartbeat-runs/${run.id}`);
  assert.match(resultJson.summary, /422.*quote 1 is not in its source.*"suggestions":1/s);
  assert.match(eddie.prompts()[0].prompt, /no, not like that, the other helper/);

  await page.goto(`${company.pageUrl}/guidance`);
  const suggested = section(page, "Candidates to review").locator(".kiki-row");
  await suggested.getByText("the other helper").waitFor();
  await button(suggested, "Approve").click();
  await approved(page, RULE).waitFor();
  const prompt = await bobsNextPrompt();
  assert.ok(prompt.includes(RULE) && !prompt.includes("Skip the tests"), prompt);

  await say("And that is the wrong folder again.");
  await company.runJob("signals");
  assert.equal(eddie.prompts().length, 1);
  const { checks } = await company.status();
  const { detail } = checks.find(({ name }) => name === "Editor");
  assert.match(detail, /made 1 suggestion .* Waiting for it: 1 new source.* 1 run of at most 30/);
});
