// What an incident's card shows and offers when the plain press is not enough.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { newTab, row, section } from "./harness/browser.js";
import { addIncident, companyIn, MARKUP } from "./harness/page.js";
import { FAILED_FOR_GOOD } from "./harness/stuck.js";

test("Paperclip's reason for skipping wakes is shown, and remedies return when it is gone", async (t) => {
  const [company, page] = [await companyIn(t, "act"), await newTab(t)];
  const ada = await company.agent("Ada");
  await company.agent("Lin");
  const issue = await company.stalledIssue("Fix the checkout", ada, { status: "todo" });
  const leftOver = spawn("sleep", ["600"]);
  t.after(() => leftOver.kill());
  await company.seedRun(ada, issue, {
    ...{ status: "cancelled", process_pid: leftOver.pid },
    result_json: { conversationContinuation: "continue_conversation_v1" },
  });
  // Paperclip's own recovery leaves an issue in todo alone after a run that succeeded.
  await company.seedRun(ada, issue);
  await company.backdate(issue, "3 hours");
  await company.runJob("heartbeat");
  const [incident] = (await company.route("GET", "/incidents")).items;
  assert.equal(incident.cause, "not-admitted");
  assert.ok(incident.remedies.length > 0);

  await page.goto(company.pageUrl);
  const card = page.getByRole("listitem", { name: incident.headline });
  await card.getByText("The previous provider process is still running.").waitFor();
  assert.equal(await card.locator("[data-remedy]").count(), 0);
  assert.equal(await card.getByText(incident.advice).count(), 0);

  leftOver.kill();
  await card.locator("[data-remedy]").first().waitFor();
  assert.equal(await card.getByText("Paperclip skips every wake").count(), 0);
});

test("a card links to Paperclip's question, names what an error can mean, and leads with runs", async (t) => {
  const [company, page] = [await companyIn(t, "act"), await newTab(t)];
  const asked = await company.stalledIssue("Asked", await company.agent("Ada"));
  const question = { kind: "request_confirmation", payload: { version: 1, prompt: MARKUP } };
  await company.api("POST", `/issues/${asked.id}/interactions`, question);
  await company.backdate(asked, "2 hours");
  const bob = await company.agent("Bob");
  const failing = await company.stalledIssue("Failing", bob);
  await company.backdate(failing, "1 hour");
  for (const minutes of [30, 20, 10]) {
    const started_at = new Date(Date.now() - minutes * 60_000);
    await company.seedRun(bob, failing, {
      ...{ ...FAILED_FOR_GOOD, created_at: started_at, started_at },
      error: "ACP agent reported a terminal request failure.",
      finished_at: new Date(+started_at + 60_000),
    });
  }
  await company.runJob("heartbeat");
  await page.goto(company.pageUrl);

  const cardOf = ({ title }) => page.locator(".kiki-incident", { hasText: title });
  await cardOf(failing)
    .getByText(/^Since the last progress: 3 runs [a-z ]+ 3m$/)
    .waitFor();
  await cardOf(failing)
    .getByText(/^Failing · Context too long,? .*or /)
    .waitFor();
  await cardOf(asked).getByText(MARKUP, { exact: true }).waitFor();
  assert.equal(await cardOf(asked).locator("[data-remedy], textarea").count(), 0);
  assert.equal(await cardOf(asked).getByText("Since the last progress").count(), 0);
  await cardOf(asked)
    .getByRole("link", { name: /^Answer it on/ })
    .click();
  await page.waitForURL(`**/issues/${asked.identifier}`);
});

test("after a network cut during a press, the page reports and the card offers remedies again", async (t) => {
  const [company, page] = [await companyIn(t, "act"), await newTab(t)];
  await addIncident(company);
  await company.runJob("heartbeat");
  await page.goto(company.pageUrl);
  const resume = page.locator("[data-remedy=resume]");

  await page.route("**/resume", (route) => route.abort(), { times: 1 });
  await page.route("**/incidents/mend/page", (route) => route.abort(), { times: 2 });
  await resume.click();
  // No sweep runs here, so only the page's own report can end the fix.
  await row(page, "Kiki did not do that").getByText("Paperclip did not answer the page").waitFor();
  await section(page, "Incidents").getByText("Did not work").waitFor();

  await resume.and(page.locator("[aria-disabled=false]")).click();
  await row(page, "Started: Resume Cleo").waitFor();
});
