import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { button, formField, newTab, row, section, viewLink } from "./harness/browser.js";
import { newCompany, newSlack, until } from "./harness/index.js";
import { MARKUP } from "./harness/page.js";
import { analysedCompany, WORKSPACE } from "./harness/proposals.js";

const INDEX = { title: "Index orders by customer", rationale: "It scans.", paths: ["src/db.rs"] };
const CACHE = { title: "Drop <b>the</b> cache", rationale: MARKUP, paths: ["src/cache.rs"] };
const README = { title: "Rewrite the README", rationale: "It is stale.", paths: ["README.md"] };

test("proposals are approved and rejected on the page, unless Paperclip settled one first", async (t) => {
  const [slack, page] = [await newSlack(t, WORKSPACE), await newTab(t)];
  const plan = { submit: [INDEX, CACHE, README] };
  const { company, ada, proposal } = await analysedCompany(t, slack, plan);
  const issueOf = async (each) => company.reread({ id: (await proposal(each)).issueId });
  const waiting = ({ title }) => row(section(page, "Waiting for a decision"), title);
  const settled = ({ title }) => row(section(page, "Settled"), title);

  await page.goto(`${company.pageUrl}/checklist`);
  await row(section(page, "Proposals"), "Assignee").getByText(`Ada (${ada.id})`).waitFor();
  await viewLink(page, "Proposals").click();

  await waiting(INDEX).getByText("src/db.rs").waitFor();
  await button(waiting(INDEX), "Approve").click();
  await settled(INDEX).getByText("Decided by Board on this page").waitFor();
  await until("Ada has done it", async () => (await issueOf(INDEX)).status === "done");
  assert.equal((await issueOf(INDEX)).assigneeAgentId, ada.id);

  await waiting(CACHE).getByText(MARKUP, { exact: true }).waitFor();
  await button(waiting(CACHE), "Reject…").click();
  await page.keyboard.type("The <i>warehouse</i> reads it");
  await page.keyboard.press("Enter");
  await settled(CACHE).getByText("The <i>warehouse</i> reads it", { exact: true }).waitFor();
  assert.equal((await issueOf(CACHE)).status, "cancelled");
  assert.equal(await page.evaluate(() => window.ran), undefined);

  const { id } = await issueOf(README);
  await page.route("**/proposals/decide", async (route) => {
    await company.api("PATCH", `/issues/${id}`, { status: "cancelled" });
    await route.continue();
  });
  await button(waiting(README), "Approve").click();
  await page.getByText("This proposal is already settled.").waitFor();
  await settled(README).getByText("Decided in Paperclip").waitFor();
  assert.equal((await issueOf(README)).status, "cancelled");

  const runsBefore = (await company.runs()).map(({ id }) => id);
  await button(page, "Run an analysis now").click();
  await page.getByText("Queued a run of the PO agent").waitFor();
  const added = (await company.runs()).filter(({ id }) => !runsBefore.includes(id));
  assert.equal(added.filter(({ agentId }) => agentId !== ada.id).length, 1);
});

test("with Slack set up in the admin form, an edited convention reaches an agent once approved", async (t) => {
  const slack = await newSlack(t, { people: ["alice"], channels: ["eng"] });
  await slack.post("alice", "eng", "From now on, every migration needs a rollback plan.");
  await slack.post("alice", "eng", "Never use &lt;img src=x onerror=ran=1&gt; in a template.");
  const [company, page] = [await newCompany(t), await newTab(t)];
  const quinn = await company.recordingAgent("Quinn", { role: "engineer" });
  const instructions = () => readFileSync(quinn.adapterConfig.instructionsFilePath, "utf8");
  const { secretId } = await company.secret(slack.botToken);

  await page.goto(company.pageUrl);
  await page.getByRole("link", { name: "Open settings" }).click();
  await formField(page, "API address", "input").fill(slack.apiUrl);
  await formField(page, "Bot token", "select").selectOption(secretId);
  await formField(page, "Read Slack history into", "[role=checkbox]").click();
  await formField(page, "Keep one marked block", "[role=checkbox]").click();
  await button(page, "Save Configuration").click();
  await until("the form is saved", async () => (await company.status()).settingsSaved);
  await company.runJob("signals");
  const candidate = (text) => row(section(page, "Conventions to review"), text);
  await page.goto(`${company.pageUrl}/guidance`);

  const said = page.locator(".kiki-heat td[title]:not([title$=' 0 messages'])");
  await said.first().waitFor();
  await button(candidate("Never use <img src=x onerror=ran=1> in a template."), "Dismiss").click();
  await row(section(page, "Set aside"), "<img src=x").waitFor();
  assert.equal(await page.evaluate(() => window.ran), undefined);

  await button(candidate("rollback"), "Edit…").click();
  const text = page.getByRole("textbox", { name: "What agents are told" });
  await text.fill("Too long. ".repeat(40));
  await button(page, "Save").click();
  await page.getByText("The text must have 1 to 280 characters.").waitFor();
  assert.equal(await text.inputValue(), "Too long. ".repeat(40));

  const rule = "Every migration needs a tested rollback.";
  await text.fill(rule);
  await page.getByRole("checkbox", { name: "engineer" }).check();
  await button(page, "Save").click();
  await text.waitFor({ state: "detached" });
  assert.ok(!instructions().includes("rollback"));

  await button(candidate(rule), "Approve").click();
  const approved = row(section(page, "Approved conventions"), rule);
  await approved.getByText("For engineer").waitFor();
  const agent = row(section(page, "What each agent is told"), "Quinn");
  await agent.getByText("Delivered").click();
  const shown = await agent.locator("pre").innerText();
  assert.ok(shown.includes(rule) && !shown.includes("template"), shown);
  assert.ok(instructions().includes(shown), instructions());

  await button(approved, "Withdraw").click();
  await row(section(page, "Set aside"), rule).waitFor();
  assert.ok(!instructions().includes("rollback"));
});
