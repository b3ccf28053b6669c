import assert from "node:assert/strict";
import { test } from "node:test";
import { button, newTab, row, section, urlIn, viewLink } from "./harness/browser.js";
import { paperclip } from "./harness/index.js";
import { addIncident, companyIn } from "./harness/page.js";

const SUMMARY = "**/api/plugins/kiki/api/summary?*";
const WORKER_DOWN = { status: 503, json: { error: "Plugin worker is not running" } };

test("the page says when it is loading, has failed, is empty or is out of date", async (t) => {
  const [company, page] = [await companyIn(t, "off"), await newTab(t)];
  const spinnerSeen = Promise.withResolvers();
  const fail = (route) => route.fulfill(WORKER_DOWN);
  await page.route(SUMMARY, (route) => spinnerSeen.promise.then(() => fail(route)));
  await page.goto(company.pageUrl);
  await page.getByRole("status", { name: "Loading Kiki" }).waitFor();
  spinnerSeen.resolve();
  await page.getByRole("alert").getByText("Kiki is not running.").waitFor();
  await page.getByRole("link", { name: "Kiki, not working" }).waitFor();

  // A poll may come first, and then the button is gone.
  const retry = await button(page, "Try again").elementHandle();
  await page.unroute(SUMMARY);
  await retry.dispatchEvent("click");
  for (const [view, words] of [
    ["Results", "No results yet"],
    ["Stalls", "Recovery is off"],
  ]) {
    await viewLink(page, view).click();
    await page.locator(".kiki-tabs ~ *").getByText(words).waitFor();
  }

  await company.configure({ reaper: { stallAfter: "soon" } });
  await page.getByText("Kiki could not look for stalls").waitFor();

  await page.route(SUMMARY, (route) => route.abort());
  await page.getByRole("alert").getByText("This may be out of date").waitFor();
  assert.ok(await page.getByText("Kiki could not look for stalls").isVisible());

  await page.route("**/api/plugins/kiki/api/history?*", fail);
  await page.goto(urlIn(company, `/issues/${(await company.issue("Plan")).identifier}`));
  await page.getByText("Kiki could not check this issue. Kiki is not running.").last().waitFor();
});

test("a request that Kiki does not confirm is never shown as done", async (t) => {
  const [company, page] = [await companyIn(t, "observe"), await newTab(t)];
  await addIncident(company);
  await company.runJob("heartbeat");
  await page.goto(company.pageUrl);

  for (const [answer, words] of [
    [(route) => route.abort(), "Paperclip did not answer."],
    [
      (route) => route.fulfill({ contentType: "text/html", body: "<h1>Sign in</h1>" }),
      "(HTTP 200)",
    ],
    [(route) => route.fulfill({ status: 503, json: { error: "No store." } }), "No store."],
  ]) {
    await page.route("**/incidents/snooze", answer, { times: 1 });
    await button(page, "Snooze").click();
    await row(page, words).getByText("Kiki did not confirm that").waitFor();
    assert.equal(await page.getByText("Snoozed").count(), 0);
  }
  assert.equal((await company.status()).incidents[0].state, "open");
});

test("after a switch of company and Back, nothing can be pressed or saved for the wrong one", async (t) => {
  const [north, south] = [
    await companyIn(t, "observe", "North"),
    await companyIn(t, "off", "South"),
  ];
  // Paperclip covers a company that has no agent with its onboarding.
  await Promise.all([north.agent("Ada"), south.agent("Ada")]);
  const page = await newTab(t);
  const kiki = page.locator(".kiki-page");
  const shows = (name) => kiki.locator(".kiki-company", { hasText: name }).waitFor();
  async function switchTo(name) {
    await page.getByRole("button", { name: /switcher$/ }).click();
    await page.getByRole("menuitem", { name }).click();
  }
  async function asksWhich() {
    await kiki.getByText("belongs to North, but Paperclip has South selected").waitFor();
    assert.equal(await kiki.locator("button, input, select").count(), 0);
  }
  await page.goto(north.pageUrl);
  await shows("North");
  await switchTo("South");
  await page.waitForURL(urlIn(south, "/dashboard"));
  await page.goBack();
  await asksWhich();
  await kiki.getByRole("link", { name: "Stay in South" }).click();
  await shows("South");

  // Each was left on Kiki's page.
  await switchTo("North");
  await shows("North");
  assert.equal(page.url(), north.pageUrl);

  await kiki.getByRole("link", { name: "Settings", exact: true }).click();
  await kiki.getByRole("heading", { name: "Kiki for North" }).waitFor();
  // The settings have no switcher, so the way to another company leads over a further page.
  await page.getByRole("link", { name: "Back to app" }).click();
  await switchTo("South");
  await shows("South");
  await page.evaluate(() => history.go(-2));
  await page.waitForURL(/\/settings\//);
  await asksWhich();
  await kiki.getByRole("link", { name: "Switch to North" }).click();
  await kiki.getByRole("heading", { name: "Kiki for North" }).waitFor();
});

test("the keyboard alone reaches each view and fixes an incident", async (t) => {
  const [company, page] = [await companyIn(t, "act"), await newTab(t)];
  const lin = await company.agent("Lin", { onWake: "finishes" });
  const [issue] = await addIncident(company);
  await company.runJob("heartbeat");
  await page.goto(`${company.pageUrl}/checklist`);
  const hasFocus = (target) => target.evaluate((element) => element.matches(":focus-visible"));
  async function enterOn(target) {
    for (let presses = 0; !(await hasFocus(target)); presses++) {
      assert.ok(presses < 80, `Tab never reaches ${target}`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  }

  await enterOn(viewLink(page, "Stalls"));
  await enterOn(button(page, "Acknowledge"));
  await section(page, "Incidents").getByText("Acknowledged by Board").waitFor();
  assert.equal((await company.status()).incidents[0].state, "acknowledged");
  await page
    .locator("button:focus[aria-disabled=false]", { hasText: "Undo acknowledge" })
    .waitFor();
  await page.keyboard.press("Enter");
  await button(page, "Acknowledge").waitFor();
  assert.equal((await company.status()).incidents[0].state, "open");

  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await page.locator("select:focus", { hasText: "Lin" }).waitFor();
  await page.keyboard.press("L");
  await enterOn(page.locator(".kiki-remedies [type=submit]"));
  await page.getByRole("status").getByText("Give 2 issues to Lin").waitFor();
  assert.equal((await company.reread(issue)).assigneeAgentId, lin.id);

  for (const view of ["Proposals", "Guidance", "Results", "Checklist"]) {
    await enterOn(viewLink(page, view));
    await viewLink(page, view).and(page.locator("[aria-current]")).waitFor();
  }
});

test("on a phone the first remedy is on the first screen, and no title sticks out", async (t) => {
  const page = await newTab(t, { viewport: { width: 360, height: 740 } });
  // Each company of one name gets a longer issue prefix, and identifiers do not wrap.
  const company = await companyIn(t, "act", "Narrow");
  await addIncident(company, "Unbroken".repeat(25));
  await company.runJob("heartbeat");
  await page.goto(company.pageUrl);
  const remedy = await page.locator("[data-remedy]").first().boundingBox();
  const bar = await page.getByRole("navigation", { name: "Mobile navigation" }).boundingBox();
  assert.ok(remedy.y + remedy.height <= bar.y, `The remedy is at ${remedy.y}`);
  await button(page, "Details").click();
  await page.getByText("It cannot be woken now. Its agent cannot run.").first().waitFor();

  for (const [view, words] of [
    ["Stalls", "UnbrokenUnbroken"],
    ["Results", "Stalls and recoveries"],
    ["Checklist", "Last sweep"],
  ]) {
    await viewLink(page, view).click();
    await page.locator(".kiki-page").getByText(words).waitFor();
    const rightmost = await page
      .locator(".kiki-page *")
      .evaluateAll((all) => Math.max(...all.map((each) => each.getBoundingClientRect().right)));
    assert.ok(rightmost <= 360, `${view} reaches to ${rightmost}`);
  }
});

test("1,000 stalls are shown a page at a time, and a search finds the last", async (t) => {
  const [company, page] = [await companyIn(t, "observe"), await newTab(t)];
  const ada = await company.agent("Ada");
  // Or Paperclip's own recovery would go on reading them during the other tests.
  t.after(() => paperclip.sql("delete from issues where company_id = $1", company.id));
  await paperclip.sql(
    `insert into issues (company_id, issue_number, identifier, title, status, assignee_agent_id,
      created_at, started_at, updated_at)
    select c.id, n, c.issue_prefix || '-' || n, 'Chapter ' || n || '.', 'in_progress', $2, at, at, at
    from companies c, generate_series(1, 1000) n,
      lateral (select now() - interval '30 hours' + n * interval '1 minute' as at) past
    where c.id = $1`,
    company.id,
    ada.id,
  );
  await company.runJob("heartbeat");
  const fetched = [];
  page.on("request", (request) => fetched.push(new URL(request.url()).pathname));
  await page.goto(company.pageUrl);

  const stalled = section(page, "Stalled");
  await stalled.getByText("1–20 of 1,000").waitFor();
  assert.equal(await stalled.getByRole("listitem").count(), 20);
  await button(stalled, "Next").click();
  await stalled.getByText("21–40 of 1,000").waitFor();
  await page.getByRole("searchbox", { name: "Search stalls" }).fill("ada chapter 1000.");
  await row(stalled, "Chapter 1000.").waitFor();
  assert.equal(await stalled.getByRole("listitem").count(), 1);
  assert.ok(fetched.includes("/api/plugins/kiki/api/stalls"));
  assert.ok(!fetched.includes("/api/plugins/kiki/api/status"));
});
