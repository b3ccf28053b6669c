// Alerts with no Slack: each form through a receiver that first fails, and the set-up by the screens.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { button, newTab, pressFirstRemedy, row } from "./harness/browser.js";
import { admin, newCompany, paperclip } from "./harness/logins.js";

/** For each service: its path, how it first fails, and where a post has its words. */
const SERVICES = {
  json: { path: "/kiki", failure: [500], words: (body) => JSON.parse(body).text },
  discord: {
    path: "/api/webhooks/12/made-up-key",
    failure: [429, { message: "You are being rate limited.", retry_after: 6.5, global: false }],
    words: (body) => JSON.parse(body).content,
  },
  telegram: {
    path: "/bot12:made-up-key/sendMessage?chat_id=7",
    failure: [429, { ok: false, error_code: 429, parameters: { retry_after: 7 } }],
    words: (body) => JSON.parse(body).text,
  },
  ntfy: { path: "/made-up-topic", failure: [502], words: (body) => body },
};

/** It answers with each of `failures`, and takes every later post. */
async function newReceiver(t, path, failures) {
  const [refused, taken] = [[], []];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const post = { url, headers, body: await text(request), at: Date.now() };
    const [status, answer] = failures.shift() ?? [200];
    (status === 200 ? taken : refused).push(post);
    response.writeHead(status).end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { address: `http://127.0.0.1:${server.address().port}${path}`, refused, taken };
}

async function stuckCompany(t, name) {
  const company = await newCompany(t, name);
  const ada = await company.agent("@everyone", { onWake: "finishes" });
  await company.api("POST", `/agents/${ada.id}/pause`);
  const issue = await company.stalledIssue("Fix the checkout", ada);
  await company.backdate(issue, "3 hours");
  return { company, issue };
}

test("an incident and its end each arrive once, in each form, though the receiver first fails", async (t) => {
  const cases = [];
  for (const [webhookFormat, { path, failure, words }] of Object.entries(SERVICES)) {
    const receiver = await newReceiver(t, path, [failure]);
    const { company, issue } = await stuckCompany(t, webhookFormat);
    const alerts = { webhookUrl: await company.secret(receiver.address), webhookFormat };
    await company.configure({ paperclipUrl: paperclip.url, reaper: { mode: "act" }, alerts });
    cases.push({ company, issue, words, ...receiver });
  }
  const [json, discord, telegram, ntfy] = cases;
  const eachHas = (amount) =>
    json.company.runJobUntil("heartbeat", `each receiver has ${amount}`, () =>
      cases.every(({ taken }) => taken.length >= amount),
    );
  await eachHas(1);
  for (const { company, issue } of cases) {
    await company.api("PATCH", `/issues/${issue.id}`, { status: "done" });
  }
  await eachHas(2);
  await json.company.runJob("heartbeat");

  for (const { company, issue, words, refused, taken } of cases) {
    const [opening, end, ...more] = taken.map(({ body }) => words(body));
    assert.deepEqual([refused.length, more], [1, []]);
    assert.match(opening, new RegExp(`cannot run[^]*${issue.identifier}`));
    assert.ok(opening.includes(`${company.pageUrl}?incident=agent:`), opening);
    assert.match(end, /Resolved: .* cannot run/);
    assert.doesNotMatch(opening + end, /@everyone/);
    assert.doesNotMatch(JSON.stringify(await company.status()), /made-up|127\.0\.0\.1:\d+\/kiki"/);
  }
  assert.partialDeepStrictEqual(
    json.taken.map(({ body }) => JSON.parse(body)),
    [
      { event: "opened", incident: { cause: "agent-unavailable", issueCount: 1 } },
      { event: "resolved", incident: { id: JSON.parse(json.taken[0].body).incident.id } },
    ],
  );
  assert.deepEqual(JSON.parse(discord.taken[0].body).allowed_mentions, { parse: [] });
  assert.equal(telegram.taken[0].url, SERVICES.telegram.path);
  assert.ok(ntfy.taken[0].headers.click.startsWith(ntfy.company.pageUrl));
  for (const { refused, taken } of [discord, telegram]) {
    assert.ok(taken[0].at - refused[0].at >= 6_500, "Kiki did not wait as it was asked to");
  }
  assert.doesNotMatch(await paperclip.log(), /made-up-(key|topic)/);
});

test("an address is pasted and tested, and a notice's link leads to its remedy on a phone", async (t) => {
  const { path, words } = SERVICES.discord;
  const receiver = await newReceiver(t, path, [[404]]);
  const { company, issue } = await stuckCompany(t, "Pasted");
  const page = await newTab(t, { as: admin, viewport: { width: 375, height: 740 } });
  await page.goto(company.pageUrl);
  await page.locator(".kiki-page").getByRole("link", { name: "Settings", exact: true }).click();
  const address = page.getByLabel("Webhook address", { exact: true });
  await address.fill("xoxb-made-up");
  await page.getByText("which belongs in Bot token").waitFor();
  assert.equal(await button(page, "Save").isEnabled(), false);
  await address.fill(receiver.address);
  await page.getByText("Kiki picked Discord from the address.").waitFor();
  await button(page, "Save and send a test").click();
  await page.getByText("The address is wrong, or was revoked.").waitFor();
  assert.deepEqual(await company.api("GET", `/companies/${company.id}/secrets`), []);
  await button(page, "Save and send a test").click();
  await page.getByText("The receiver took the test").waitFor();
  assert.match(words(receiver.taken[0].body), /Pasted: This is a test from Kiki/);

  await page.getByLabel("Mode", { exact: true }).selectOption("act");
  await button(page, "Save").click();
  await page.getByText("Saved.", { exact: true }).waitFor();
  await company.runJobUntil("heartbeat", "the incident is told", () => receiver.taken[1]);
  await page.goto(words(receiver.taken[1].body).split(" ").at(-1));
  assert.equal(await pressFirstRemedy(page), "resume");
  await company.becomes(issue, "done");
  await page.goto(`${company.pageUrl}/checklist`);
  await row(page, "Webhook address").getByText("It took a notice at").waitFor();
});
