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
