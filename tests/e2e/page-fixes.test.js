// For each cause, a person presses the first remedy on Kiki's page, and that same issue finishes.
// Each cause has a company of its own, and a few run side by side: more would swamp Paperclip.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newTab, pressFirstRemedy, section } from "./harness/browser.js";
import { newCompany, paperclip, until } from "./harness/index.js";
import { STUCK } from "./harness/stuck.js";

const PATIENCE = { timeoutMs: 240_000, everyMs: 2_000 };

test("the first remedy gets the work done", { concurrency: 4 }, async (t) => {
  const page = await newTab(t);
  let [tabIsFree, sweeping] = [Promise.resolve()];
  /** Paperclip's page is slow to load, so the causes take turns in one tab. */
  const inTab = (steps) => (tabIsFree = tabIsFree.then(steps, steps));
  /** A sweep serves every company, so they share it. */
  const sweep = () =>
    (sweeping ??= paperclip.kiki.runJob("heartbeat").finally(() => (sweeping = undefined)));
  const sweepUntil = (what, check) => until(what, () => sweep().then(check), PATIENCE);

  async function fix(t, name) {
    const company = await newCompany(t);
    const { issue, reaper, cure, remedy, cause = name } = await STUCK[name](company);
    await company.configure({ reaper: { mode: "act", ...reaper } });
    const incident = await sweepUntil(`there is an incident of ${cause}`, async () => {
      const { items } = await company.route("GET", "/incidents", { cause });
      return items.find(({ issueIds }) => issueIds.includes(issue.id));
    });
    await cure?.();
    const address = `${company.pageUrl}?incident=${encodeURIComponent(incident.id)}`;
    const press = () => inTab(() => page.goto(address).then(() => pressFirstRemedy(page)));

    const pressed = await press();
    if (remedy) assert.equal(pressed, remedy);
    if (pressed === "brake") {
      await sweepUntil("the brake can be released", async () => {
        const { items } = await company.route("GET", "/incidents", { incidentId: incident.id });
        return items[0].remedies[0]?.id === "release";
      });
      assert.notEqual((await company.reread(issue)).status, "done");
      await press();
    }
    const mend = await sweepUntil("the fix has ended", async () => {
      const [latest] = (await company.route("GET", "/results")).mends;
      return latest.state !== "working" && latest;
    });
    assert.equal(mend.state, "mended", mend.detail);
    await company.becomes(issue, "done");

    if (name !== "parked") return;
    await inTab(async () => {
      await page.goto(address);
      await section(page, "Its fixes").getByText("Fixed", { exact: true }).waitFor();
    });
  }

  await Promise.all(Object.keys(STUCK).map((name) => t.test(name, (t) => fix(t, name))));
});
