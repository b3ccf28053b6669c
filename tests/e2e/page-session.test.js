// Behind Paperclip's login, the page gives nobody a right that Paperclip does not.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press } from "../../paperclip/sandbox/remedies.ts";
import { button, newTab, pressFirstRemedy, row, section } from "./harness/browser.js";
import { admin, newCompany, operator, viewer } from "./harness/logins.js";
import { STUCK } from "./harness/stuck.js";

async function stuckBy(t, cause) {
  const company = await newCompany(t);
  const { issue } = await STUCK[cause](company);
  await company.configure({ reaper: { mode: "act" } });
  await company.runJob("heartbeat");
  const incident = async () => (await company.route("GET", "/incidents")).items[0];
  return { company, issue, incident };
}

async function pageOf(t, company, person) {
  const page = await newTab(t, { as: person });
  await page.goto(company.pageUrl);
  return page;
}

test("only an admin resumes an agent, as in Paperclip itself", async (t) => {
  const { company, issue, incident } = await stuckBy(t, "agent-unavailable");
  const ada = `/agents/${issue.assigneeAgentId}`;
  const resume = { incidentId: (await incident()).id, remedy: "resume" };
  for (const role of ["viewer", "operator"]) {
    await assert.rejects(company.as(role).api("POST", `${ada}/resume`), { status: 403 });
  }
  await assert.rejects(company.as("viewer").route("POST", "/incidents/mend", resume), {
    status: 403,
  });

  const viewers = await pageOf(t, company, viewer);
  await viewers.getByText(/^An admin can press “Resume Ada/).waitFor();
  await viewers.getByText(/^For an admin: Resume Ada/).waitFor();
  await button(viewers, "Details").click();
  await viewers.getByText("Quiet for").waitFor();
  assert.deepEqual(await viewers.locator(".kiki-page button").allInnerTexts(), ["Details"]);
  await viewers.close();

  const operators = await pageOf(t, company, operator);
  await operators.getByText(/^An admin can press “Resume Ada/).waitFor();
  await button(operators, "Snooze").waitFor();
  assert.equal(await operators.locator("[data-remedy=resume]").count(), 0);
  await operators.close();
  const pressed = await press(company.as("operator"), await incident(), resume);
  assert.match(pressed.detail, /Ask an admin/);
  assert.equal((await company.api("GET", ada)).status, "paused");
  assert.deepEqual(await company.wakes(), []);

  assert.equal(await pressFirstRemedy(await pageOf(t, company, admin)), "resume");
  await company.runJobUntil("heartbeat", "the issue is done", async () => {
    return (await company.reread(issue)).status === "done";
  });
});

test("an operator stops a hung run in their own name, which a viewer may not", async (t) => {
  const { company, issue, incident } = await stuckBy(t, "hung-run");
  const [{ id: runId }] = await company.runs(issue);
  const cancel = { incidentId: (await incident()).id, remedy: "cancel-run" };
  const asViewer = company.as("viewer");
  await assert.rejects(asViewer.api("POST", `/heartbeat-runs/${runId}/cancel`), { status: 403 });
  await assert.rejects(asViewer.route("POST", "/incidents/mend", cancel), { status: 403 });
  assert.equal((await company.runs(issue))[0].status, "running");

  assert.equal(await pressFirstRemedy(await pageOf(t, company, operator)), "cancel-run");
  await company.runJobUntil("heartbeat", "the issue is done", async () => {
    return (await company.reread(issue)).status === "done";
  });
  assert.equal((await company.runs(issue))[0].status, "cancelled");
  const log = await company.api("GET", `/issues/${issue.id}/activity`);
  assert.ok(log.some(({ actorId }) => actorId === operator.id));
});

test("the page acts as the signed-in member, until the session ends", async (t) => {
  const { company, incident } = await stuckBy(t, "dead-blocker");
  const page = await pageOf(t, company, operator);
  await button(page, "Snooze").click();
  await section(page, "Incidents").getByText(`Snoozed by ${operator.name}`).waitFor();

  const acknowledge = await button(page, "Acknowledge").elementHandle();
  await page.context().clearCookies();
  await acknowledge.click();
  await row(page, "Kiki did not do that").getByText("You are signed out").waitFor();
  assert.equal((await incident()).state, "snoozed");
});
