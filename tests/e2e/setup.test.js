// From a fresh install to a Kiki that acts and is in Slack, by the screens alone and with logins.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startSlack } from "../../paperclip/sandbox/slack.ts";
import { withSocketMode } from "../../paperclip/sandbox/socket-mode.ts";
import { button, newTab, row, section } from "./harness/browser.js";
import { admin, newCompany, operator, paperclip, viewer } from "./harness/logins.js";

const field = (page, label) => page.getByLabel(label, { exact: true });
const beside = (page, label) => page.locator(".kiki-field", { has: field(page, label) });

async function openSettings(page, company) {
  await page.goto(company.pageUrl);
  await page.locator(".kiki-page").getByRole("link", { name: "Settings", exact: true }).click();
}

async function saved(company) {
  return (await company.api("GET", `/plugins/kiki/config?companyId=${company.id}`))?.configJson;
}

test("one press lists the first stall, and a second step lets Kiki act", async (t) => {
  const company = await newCompany(t, "Fresh");
  const issue = await company.stalledIssue("Fix the checkout", await company.agent("Ada"));
  await company.backdate(issue, "3 hours");

  const other = await newTab(t, { as: operator });
  await other.goto(company.pageUrl);
  await other.getByText("Send this page to an instance admin").waitFor();
  assert.equal(await other.locator(".kiki-page button").count(), 0);

  const page = await newTab(t, { as: admin });
  await page.goto(company.pageUrl);
  await button(page, "Start observing").click();
  await page.getByRole("link", { name: "Fix the checkout" }).waitFor();
  assert.deepEqual(await saved(company), { paperclipUrl: paperclip.url });

  await other.reload();
  await button(other, "See what Kiki would do").click();
  await other.getByText("To let Kiki act, ask an instance admin").waitFor();
  assert.equal(await button(other, "Start acting").count(), 0);

  await button(page, "See what Kiki would do").click();
  const preview = section(page, "If Kiki acts from now on");
  await row(preview, "Fix the checkout").getByText("Remind Ada, in 30m").waitFor();
  await company.runJob("heartbeat");
  assert.deepEqual(await company.wakes(), []);
  await button(page, "Start acting").click();
  await preview.waitFor({ state: "detached" });
  await page.getByText("0 of 20", { exact: true }).waitFor();
  await row(section(page, "What Kiki would have done"), "reminder 1 of 3").waitFor();
  await company.runJob("heartbeat");
  assert.equal((await company.wakes(issue)).length, 1);
});

test("Slack is connected by the screens, and the checklist follows its secret", async (t) => {
  const company = await newCompany(t, "Chatty");
  const slack = await withSocketMode(await startSlack({ people: ["alice"], channels: ["alerts"] }));
  t.after(() => slack.stop());
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await newTab(t, { as: admin, permissions });
  await openSettings(page, company);

  await button(page, "Copy the manifest").click();
  await button(page, "Copied").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /- chat:write/);
  await section(page, "Slack").getByText("More settings").click();
  await field(page, "API address").fill(slack.apiUrl);
  await field(page, "Bot token").fill("xoxb-wrong");
  await button(page, "Connect").click();
  await beside(page, "Bot token").getByText("Not connected").waitFor();
  assert.deepEqual(await company.api("GET", `/companies/${company.id}/secrets`), []);
  await field(page, "Bot token").fill(slack.botToken);
  await button(page, "Connect").click();
  await page.getByText("Signed in to Stand-in.").waitFor();
  await page.getByRole("combobox", { name: "Alert channel" }).selectOption({ label: "#alerts" });
  await page.getByRole("combobox", { name: "Responders" }).selectOption(slack.userIds.alice);
  await button(page, "Save and send a test message").click();
  await page.getByText("Sent to #alerts.").waitFor();

  const posts = (await slack.history("alerts")).map(({ text }) => text);
  assert.deepEqual(posts, ["This is a test from Kiki. Slack is connected."]);
  assert.equal((await saved(company)).paperclipUrl, paperclip.url);
  const { botToken, ...rest } = (await saved(company)).slack;
  assert.deepEqual(Object.keys(botToken).sort(), ["secretId", "type"]);
  assert.deepEqual(rest, {
    apiUrl: slack.apiUrl,
    alertChannel: slack.channelIds.alerts,
    responders: [slack.userIds.alice],
  });

  await beside(page, "Alert channel").getByText("no incident will be posted").waitFor();
  await field(page, "App token").fill("xapp-wrong");
  await button(page, "Save").click();
  await beside(page, "App token").getByText("Socket Mode cannot connect").waitFor();

  await page.goto(`${company.pageUrl}/checklist`);
  await row(page, "Responders").getByText("alice").waitFor();
  const line = section(page, "Slack").getByRole("listitem").first();
  const secret = `/secrets/${botToken.secretId}`;
  async function after(change, state, words) {
    await change;
    await button(page, "Check again").click();
    await line.filter({ hasText: words }).getByText(state, { exact: true }).waitFor();
  }
  const rotate = (value) => company.api("POST", `${secret}/rotate`, { value });
  await after(rotate("xoxp-alice"), "Broken", "a person's token");
  await after(rotate(slack.botToken), "Working", "Signed in");
  await company.api("DELETE", secret);
  assert.match((await company.status()).problems.join(), /Bot token.*cannot be read/);
});

test("each mistake shows beside its field, and a save keeps what the page does not show", async (t) => {
  const company = await newCompany(t, "Careful");
  const [pia, project] = [await company.agent("Pia"), await company.project("Shop")];
  const before = { note: { by: "a script" }, reaper: { leadAgentId: "Pia" } };
  await company.configure(before);
  const page = await newTab(t, { as: admin, viewport: { width: 360, height: 740 } });
  await openSettings(page, company);

  await field(page, "Stalled after").fill("soon");
  await field(page, "Non-response limit").fill("0");
  await page.getByText("Ask for proposals", { exact: true }).click();
  await beside(page, "Stalled after").getByText("is not a duration").waitFor();
  await beside(page, "Non-response limit").getByText("0 is not a whole number").waitFor();
  await beside(page, "PO agent").getByText("It is required").waitFor();
  await page.getByText("4 mistakes to fix").waitFor();
  assert.ok(await button(page, "Save").isDisabled());
  const edges = await page
    .locator(".kiki-settings *")
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
  assert.ok(Math.max(...edges) <= 360, `the page reaches to ${Math.max(...edges)}`);

  await field(page, "Stalled after").fill("1h");
  await field(page, "Non-response limit").fill("");
  await field(page, "PO agent").selectOption({ label: "Pia" });
  await field(page, "Project").selectOption({ label: "Shop" });
  await page.getByRole("link", { name: "the checklist" }).click();
  await page.getByText("Your changes to Kiki's settings are not saved").waitFor();
  await page.goBack();
  await company.configure({ ...before, signals: { timeZone: "Asia/Tokyo" } });
  await button(page, "Save").click();
  await page.getByText("Saved.", { exact: true }).waitFor();
  assert.deepEqual(await saved(company), {
    note: before.note,
    reaper: { leadAgentId: "Pia", stallAfter: "1h" },
    signals: { timeZone: "Asia/Tokyo" },
    proposals: { enabled: true, poAgentId: pia.id, projectId: project.id },
  });
});

test("Kiki is switched off despite a deleted secret, an archived project and a stray token", async (t) => {
  const company = await newCompany(t, "Untidy");
  const [pia, project] = [await company.agent("Pia"), await company.project("Shop")];
  const [botToken, stray] = [await company.secret("xoxb-gone"), "xoxb-1-stray"];
  const slack = { apiUrl: "http://127.0.0.1:1/api/", botToken };
  const proposals = { enabled: true, poAgentId: pia.id, projectId: project.id };
  const untidy = { slack: { ...slack, responders: ["U012", stray] }, proposals };
  await assert.rejects(company.configure(untidy), ({ status, message }) => {
    return status === 400 && /responders.*no_token/.test(message) && !message.includes(stray);
  });
  await company.configure({ slack, proposals });
  const update = "update plugin_config set config_json = $2 where company_id = $1";
  await paperclip.sql(update, company.id, untidy);
  await company.api("DELETE", `/secrets/${botToken.secretId}`);
  await company.api("PATCH", `/projects/${project.id}`, { archivedAt: new Date().toISOString() });
  assert.ok(!JSON.stringify(await company.status()).includes(stray));

  const page = await newTab(t, { as: admin });
  const sent = [];
  page.on("request", (request) => sent.push(request.postData()));
  await openSettings(page, company);
  await page.getByText("A token is saved in Responders").waitFor();
  await beside(page, "Project").getByText("it is archived").waitFor();
  assert.ok(!(await page.content()).includes(stray));
  await field(page, "Time zone").fill(stray);
  await beside(page, "Time zone").getByText("It holds a token").waitFor();
  assert.ok(await button(page, "Save").isDisabled());
  await button(page, "Discard").click();

  await field(page, "Mode").selectOption("off");
  await button(page, "Save").click();
  await page.getByText("Bot token is now empty, because its secret had been deleted.").waitFor();
  assert.deepEqual(await saved(company), {
    reaper: { mode: "off" },
    slack: { apiUrl: slack.apiUrl, responders: ["U012"] },
    proposals,
  });
  assert.ok(!sent.join().includes(stray));
});

test("an operator acts under their name, and a viewer is offered nothing that is refused", async (t) => {
  const company = await newCompany(t, "Shared");
  const issue = await company.stalledIssue("Fix the checkout", await company.agent("Ada"));
  await company.backdate(issue, "3 hours");
  await company.configure({ reaper: { stallAfter: "1h" } });
  await company.runJob("heartbeat");

  const watching = await newTab(t, { as: viewer });
  await openSettings(watching, company);
  await watching.getByText("You can read these settings, but not change them").waitFor();
  assert.equal(await field(watching, "Stalled after").inputValue(), "1h");
  const usable = ".kiki-settings :is(button, input, select, textarea):enabled";
  assert.equal(await watching.locator(usable).count(), 0);
  await watching.goto(`${company.pageUrl}/checklist`);
  await watching.getByText("Saved and valid.").waitFor();
  assert.equal(await row(watching, "no logins").count(), 0);
  assert.equal(await watching.locator(".kiki-page button").count(), 0);

  const page = await newTab(t, { as: operator });
  await page.goto(company.pageUrl);
  const exempted = page.waitForResponse("**/issues/exempt");
  await button(row(page, "Fix the checkout"), "Exempt").click();
  await exempted;
  assert.match(
    JSON.stringify(await company.route("GET", "/history", { issueId: issue.id })),
    /Omar Operator/,
  );
});
