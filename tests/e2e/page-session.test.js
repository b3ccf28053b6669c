import assert from "node:assert/strict";
import { test } from "node:test";
import { apiAt } from "../../paperclip/sandbox/api.ts";
import { Plugin } from "../../paperclip/sandbox/plugin.ts";
import { Server } from "../../paperclip/sandbox/server.ts";
import { button, newTab, section } from "./harness/browser.js";
import { addIncident } from "./harness/page.js";

test("behind Paperclip's login the page acts as the signed-in member, until the session ends", async (t) => {
  const page = await newTab(t);
  const server = await Server.create();
  t.after(() => server.remove());
  await server.start({ PAPERCLIP_DEPLOYMENT_MODE: "authenticated" });

  const headers = { origin: server.url };
  const data = { name: "The Operator", email: "operator@example.test", password: "only-a-test" };
  const signUp = { headers, data, failOnStatusCode: true };
  await page.request.post(`${server.url}/api/auth/sign-up/email`, signUp);
  const cookies = await page.context().cookies();
  const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
  server.api = apiAt(server.url, { ...headers, cookie });
  server.kiki = new Plugin(server.api, "kiki");
  await server.api("POST", "/bootstrap/claim");
  await server.installKiki();
  const company = await server.createCompany("Acme");
  await company.configure({});
  await addIncident(company);

  await page.goto(company.pageUrl);
  await button(page, "Snooze").click();
  await section(page, "Incidents").getByText("Snoozed by The Operator").waitFor();
  const { user } = await server.api("GET", "/auth/get-session");
  assert.equal((await company.status()).incidents[0].dismissedBy, user.id);

  await page.context().clearCookies();
  await button(page, "Acknowledge").click();
  await page.getByText("Kiki did not do that").waitFor();
  assert.equal((await company.status()).incidents[0].state, "snoozed");
});
