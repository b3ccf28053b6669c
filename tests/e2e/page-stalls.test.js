import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  newTab,
  pressFirstRemedy,
  row,
  section,
  urlIn,
  viewLink,
} from "./harness/browser.js";
import { paperclip, until } from "./harness/index.js";
import { addIncident, companyIn, MARKUP, quietIssue } from "./harness/page.js";
import { STUCK } from "./harness/stuck.js";

test("an incident appears on an open page, and a snooze can be undone", async (t) => {
  const [company, page] = [await companyIn(t, "act"), await newTab(t)];
  const sidebarEntry = page.locator(".kiki-sidebar[aria-label=Kiki]");
  await company.runJob("heartbeat");
  await page.goto(company.pageUrl);
  await page.getByText("Nothing is stuck").waitFor();
  await page.getByText("Healthy", { exact: true }).waitFor();

  const [issue] = await addIncident(company);
  await company.runJob("heartbeat");
  const incident = page.getByRole("listitem", { name: "Cleo cannot run" });
  await incident.getByText("Holds up 2 issues").waitFor();
  await page.getByRole("link", { name: "Kiki, 1 waiting" }).waitFor();
  await button(incident, "Snooze").click();
  await incident.getByText(/Snoozed by Board, back in (23h|1d)/).waitFor();
  await sidebarEntry.waitFor();

  assert.equal((await company.status()).incidents[0].state, "snoozed");
  const log = await company.kikiActivity(issue);
  assert.equal(log.filter(({ action }) => action.includes("Snoozed by Board")).length, 1);

  await button(incident, "Undo snooze").click();
  await page.getByRole("link", { name: "Kiki, 1 waiting" }).waitFor();
  assert.equal((await company.status()).incidents[0].state, "open");
});

test("a search finds an incident by its root issue, and survives Back", async (t) => {
  const [company, page] = [await companyIn(t, "observe"), await newTab(t)];
  await addIncident(company);
  await STUCK["dead-blocker"](company);
  await company.runJob("heartbeat");
  await page.goto(company.pageUrl);
  const paused = page.getByRole("listitem", { name: "Cleo cannot run" });
  const root = page.getByRole("link", { name: "Choose a payment provider" });
  await paused.waitFor();

  await page.getByRole("searchbox").fill("payment provider");
  await paused.waitFor({ state: "detached" });
  await page.getByRole("combobox", { name: "Cause" }).selectOption("dead-blocker");
  await root.click();
  await page.waitForURL(/\/issues\//);
  await page.goBack();
  await section(page, "Incidents").getByText("Dead blocker", { exact: true }).waitFor();
  assert.equal(await page.getByRole("searchbox").inputValue(), "payment provider");
  assert.equal(await page.getByRole("combobox", { name: "Cause" }).inputValue(), "dead-blocker");
  assert.equal(await paused.count(), 0);
});

test("an acknowledged card keeps its place, and an old list says that a new one is loading", async (t) => {
  const [company, page] = [await companyIn(t, "observe"), await newTab(t)];
  const ada = await company.agent("Ada");
  for (let n = 1; n <= 11; n++) await quietIssue(company, `Part ${n}`, ada, { status: "blocked" });
  await company.runJob("heartbeat");
  await page.goto(company.pageUrl);
  const [incidents, first] = [section(page, "Incidents"), page.locator(".kiki-incident").first()];
  const headline = await first.getByRole("heading").innerText();
  await button(first, "Acknowledge").click();
  await first.locator("button:focus[aria-disabled=false]", { hasText: "Undo" }).waitFor();
  assert.equal(await first.getByRole("heading").innerText(), headline);

  const signSeen = Promise.withResolvers();
  await page.route("**/incidents?*cursor=*", (route) =>
    signSeen.promise.then(() => route.continue()),
  );
  await button(incidents, "Next").click();
  await incidents.getByRole("status", { name: "Loading the page" }).waitFor();
  signSeen.resolve();
  await incidents.getByText("11–11 of 11").waitFor();
  assert.equal(await first.getByRole("heading").innerText(), headline);
});

test("Wake now starts a run, and the results then count the recovery", async (t) => {
  const [company, page] = [await companyIn(t, "act"), await newTab(t)];
  const ada = await company.agent("Ada", { onWake: "finishes" });
  // Kiki itself wakes nobody for an issue that a person has blocked.
  const issue = await quietIssue(company, "Fix the checkout", ada, { status: "blocked" });
  await company.runJob("heartbeat");
  await page.goto(company.pageUrl);

  await button(page, "Details").click();
  await button(row(section(page, "Incidents"), "Fix the checkout"), "Wake now").click();
  await page.getByText(`Queued a run on ${issue.identifier}`).waitFor();
  await until("Ada has finished", async () => (await company.reread(issue)).status === "done");
  const wakes = await company.wakes(issue);
  assert.equal(wakes.length, 1);
  assert.match(wakes[0].reason, /^kiki: asked/);

  await company.runJobUntil("heartbeat", "the recovery is counted", async () => {
    return (await company.status()).results.total.recoveries === 1;
  });
  await viewLink(page, "Results").click();
  await page.getByRole("img", { name: /^Stalls and recoveries\..*Recoveries 1\.$/ }).waitFor();
  await page.getByRole("img", { name: /^Wakes\..*Sent 1, Wasted 0/ }).waitFor();
});

test("a wake that is still being followed has no outcome and no cost yet", async (t) => {
  const [company, page] = [await companyIn(t, "act"), await newTab(t)];
  await quietIssue(company, "Fix the checkout", await company.agent("Ada", { onWake: "hangs" }));
  await company.runJob("heartbeat");
  await page.goto(`${company.pageUrl}/results`);
  await page.getByText("Still being followed", { exact: true }).waitFor();
  const shown = await page.locator(".kiki-page").innerText();
  assert.doesNotMatch(shown, /Started a run|Wasted wakes|tokens|\$/i);
});

test("in observe mode the page says what Kiki would have done, and an exemption can be lifted", async (t) => {
  const [company, page] = [await companyIn(t, "observe"), await newTab(t)];
  const issue = await quietIssue(company, "Fix the checkout", await company.agent("Ada"));
  await company.runJob("heartbeat");
  await page.goto(company.pageUrl);

  const stall = row(section(page, "Stalled"), "Fix the checkout");
  await stall.getByText("Never started").waitFor();
  await stall.getByText(/^Kiki would \w+ in \d+m$/).waitFor();
  await row(section(page, "What Kiki would have done"), /reminder 1 of 3/).waitFor();
  assert.equal(await button(stall, "Wake now").count(), 0);
  assert.deepEqual(await company.runs(issue), []);

  await button(stall, "Exempt").click();
  const exemption = row(section(page, "Exempt"), "Fix the checkout");
  await exemption.getByText("Exempted by Board").waitFor();
  assert.deepEqual((await company.status()).stalls, []);
  await button(exemption, "Lift exemption").click();
  await stall.waitFor();
  assert.deepEqual((await company.status()).exempt, []);
});

test("the widget leads to a stall, whose issue shows its history in both of Paperclip's views", async (t) => {
  const [company, page] = [await companyIn(t, "act"), await newTab(t)];
  const [issue] = await addIncident(company, MARKUP);
  const untouched = await company.issue("Plan the spring sale");
  await company.runJob("heartbeat");

  await page.goto(urlIn(company, "/dashboard"));
  await section(page, "Kiki").getByRole("link", { name: "2 Stalled" }).waitFor();
  await section(page, "Kiki").getByText("Recovering stalls").waitFor();
  await section(page, "Kiki").getByRole("link", { name: "Cleo cannot run" }).click();
  await page.getByRole("link", { name: "Show all stalls and incidents" }).waitFor();
  await page.getByRole("link", { name: `${issue.identifier} ${MARKUP}`, exact: true }).click();
  // While the thread loads, Paperclip shows a passing copy of its header.
  const panel = page.getByTestId("task-chat-thread-header").locator(".kiki-panel");
  await panel.waitFor({ state: "attached" });
  await page.getByTestId("task-chat-history-loading").waitFor({ state: "detached" });
  await panel.locator("summary", { hasText: "Cleo is paused." }).click();
  await panel.getByText(MARKUP, { exact: true }).waitFor();
  await button(panel, "Acknowledge").click();
  await row(panel, "Cleo cannot run. Acknowledged by Board.").waitFor();
  assert.equal((await company.status()).incidents[0].state, "acknowledged");
  assert.equal(await page.evaluate(() => window.ran), undefined);

  const useTabs = (enableClassicTaskInterface) =>
    paperclip.api("PATCH", "/instance/settings/experimental", { enableClassicTaskInterface });
  t.after(() => useTabs(false));
  await useTabs(true);
  const tab = page.getByRole("tabpanel", { name: "Kiki" });
  await page.reload();
  await page.getByRole("tab", { name: "Kiki" }).click();
  await row(tab, "Reported: Cleo cannot run.").waitFor();
  assert.equal(await pressFirstRemedy(page, tab), "resume");
  await tab.getByRole("status").getByText("In progress").waitFor();

  await page.goto(urlIn(company, `/issues/${untouched.identifier}`));
  await page.getByRole("tab", { name: "Kiki" }).click();
  await tab.getByText("This issue is not stalled.").waitFor();
  assert.equal(await page.locator(".kiki-absent").locator("..").isVisible(), false);
});
