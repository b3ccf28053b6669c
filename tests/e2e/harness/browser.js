// Chromium, for the tests of Kiki's page.

import assert from "node:assert/strict";
import { after } from "node:test";
import { startBrowser } from "../../../paperclip/sandbox/browser.ts";

const TIMEOUT_MS = 120_000;

const browser = await startBrowser();
after(() => browser.close());

/** A tab with cookies of its own, signed in if `as` is a person. It fails the test if Kiki throws. */
export async function newTab(t, { as, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 900 },
    reducedMotion: "reduce",
    // Paperclip's service worker would take requests before `page.route` sees them.
    serviceWorkers: "block",
    ...options,
  });
  if (as) await context.addCookies(as.cookies);
  context.setDefaultTimeout(TIMEOUT_MS);
  const page = await context.newPage();
  t.after(() => context.close());
  page.on("pageerror", (error) => {
    // Paperclip loads a plugin's script from a blob.
    if (error.stack?.includes("blob:")) throw error;
  });
  return page;
}

/** Another of the company's pages in Paperclip, such as `/dashboard`. */
export const urlIn = (company, path) => company.pageUrl.replace(/\/kiki$/, path);

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

export const section = (page, name) => page.getByRole("region", { name, exact: true });

/** The innermost row that holds this text. */
export const row = (scope, text) => scope.getByRole("listitem").filter({ hasText: text }).last();

export const viewLink = (page, name) =>
  page.getByRole("navigation", { name: "Kiki's views" }).getByRole("link", { name });

export const pressFirstRemedy = (page, card = page) =>
  press(page, card, card.locator("[data-remedy]").first());

export const pressRemedy = (page, id) => press(page, page, page.locator(`[data-remedy=${id}]`));

/** Answers whatever the remedy asks. Returns its id once the page has said that it started. */
async function press(page, card, remedy) {
  const id = await remedy.getAttribute("data-remedy");
  const asks = await remedy.getAttribute("aria-expanded");
  await remedy.click();
  if (asks) {
    const form = card.locator(".kiki-remedies form");
    await form.locator("[name]").first().waitFor();
    for (const answer of await form.getByRole("textbox").all()) await answer.fill("Use Postgres.");
    for (const agents of await form.getByRole("combobox").all()) {
      await agents.selectOption({ index: 1 });
    }
    for (const outcome of await form.getByLabel("It changed nothing").all()) {
      assert.equal(await form.getByRole("radio", { checked: true }).count(), 0);
      await outcome.check();
    }
    await form.locator("[type=submit]").click();
  }
  const toast = row(page, /Started: |Kiki did not /);
  assert.match(await toast.innerText(), /Started: /);
  return id;
}
