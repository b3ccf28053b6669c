import assert from "node:assert/strict";
import { test } from "node:test";
import { button, newTab, row, section } from "./harness/browser.js";
import { newSlack, until } from "./harness/index.js";
import { MARKUP } from "./harness/page.js";
import { analysedCompany, WORKSPACE } from "./harness/proposals.js";

const INDEX = { title: "Index orders by customer", rationale: "It scans.", paths: ["src/db.rs"] };
const CACHE = { title: "Drop <b>the</b> cache", rationale: MARKUP, paths: ["src/cache.rs"] };
const README = {
  title: "Rewrite the README",
  rationale: "It is **stale**: [see](also-this).",
  paths: ["README.md"],
};

test("the page approves only the text that it showed, and never over a rejection", async (t) => {
  const [slack, page] = [await newSlack(t, WORKSPACE), await newTab(t)];
  const plan = { submit: [INDEX, CACHE, README] };
  const { company, proposal, postOf } = await analysedCompany(t, slack, plan);
  const bo = await company.agent("Bo", { onWake: "finishes" });
  const issueOf = async (each) => company.reread({ id: (await proposal(each)).issueId });
  const waiting = ({ title }) => row(section(page, "Waiting for a decision"), title);
  const settled = ({ title }) => row(section(page, "Settled"), title);
  await page.goto(`${company.pageUrl}/proposals`);

  const index = await issueOf(INDEX);
  const editFirst = async (route) => {
    await company.api("PATCH", `/issues/${index.id}`, { description: "Index src/db.rs twice." });
    await route.continue();
  };
  await page.route("**/proposals/decide", editFirst, { times: 1 });
  await button(waiting(INDEX), "Approve").click();
  await page.getByText("was changed, so nothing was approved").waitFor();
  await waiting(INDEX).getByText("Index src/db.rs twice.").waitFor();
  assert.equal((await company.reread(index)).status, "backlog");

  await button(waiting(INDEX), "I have read the new text").click();
  await button(waiting(INDEX), "Assign…").click();
  await waiting(INDEX).getByRole("combobox").selectOption({ label: "Bo" });
  await button(waiting(INDEX), "Approve and assign").click();
  await settled(INDEX).getByText("Decided by Board on this page").waitFor();
  await company.becomes(index, "done");
  assert.equal((await company.reread(index)).assigneeAgentId, bo.id);

  const reason = "The <i>warehouse</i> reads it";
  await waiting(CACHE).getByText(MARKUP, { exact: true }).waitFor();
  await button(waiting(CACHE), "Reject…").click();
  await page.keyboard.type(reason);
  await page.keyboard.press("Enter");
  await settled(CACHE).getByText(reason, { exact: true }).waitFor();
  const cache = await issueOf(CACHE);
  assert.equal(cache.status, "cancelled");
  assert.match((await company.comments(cache)).at(-1).body, /^Rejected by Board.*\n\n.*warehouse/);
  assert.equal(await page.evaluate(() => window.ran), undefined);

  await waiting(README).getByText("It is stale: [see](also-this).").waitFor();
  const colleague = await newTab(t);
  await colleague.goto(`${company.pageUrl}/proposals`);
  await button(colleague, "Reject…").click();
  await colleague.getByRole("textbox", { name: "Reason" }).fill("Not now");
  await slack.react("alice", "proposals", (await postOf(README)).ts, "x");
  await button(waiting(README), "Approve").click();
  await page.getByText("was rejected by alice, and that rejection stands").waitFor();
  await settled(README).getByText("Decided by alice in Slack").waitFor();
  await colleague.getByText("This was decided while you were typing").waitFor();
  assert.equal(await colleague.getByRole("textbox", { name: "Reason" }).inputValue(), "Not now");
  const readme = await issueOf(README);
  assert.deepEqual([readme.status, await company.runs(readme)], ["cancelled", []]);

  await settled(INDEX).getByText("Finished", { exact: true }).waitFor();
  await page.getByText("Approved: 33% (1 of 3). Of those, finished: 100% (1 of 1).").waitFor();

  const before = (await company.status()).analysis.lastAt;
  await button(page, "Run an analysis now").click();
  await until("another has begun", async () => (await company.status()).analysis.lastAt !== before);
});
