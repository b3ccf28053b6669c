// Fallbacks and idle timers on Kiki's page, with the real Claude Code.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Model } from "../../paperclip/sandbox/model/model.ts";
import { incidentsOf } from "../../paperclip/sandbox/remedies.ts";
import { button, newTab, pressRemedy, row, section } from "./harness/browser.js";
import {
  assign,
  hireAda,
  modelsAsked,
  SPARE,
  sweepUntilPutBack,
  USUAL,
} from "./harness/fallbacks.js";
import { paperclip } from "./harness/index.js";
import { newWard } from "./harness/stalls.js";

const offering = ({ company, sweepUntil }, remedy) =>
  sweepUntil(`${remedy} is on offer`, async () =>
    (await incidentsOf(company)).find(({ remedies }) => remedies.some(({ id }) => id === remedy)),
  );

/** Makes the agent's timer fall due, and gives what became of its wake. */
async function timerFires(company, agent) {
  const wakes = () =>
    paperclip.sql(
      `select status, reason from agent_wakeup_requests
      where agent_id = $1 and source = 'timer' order by created_at`,
      agent.id,
    );
  const { length } = await wakes();
  await paperclip.sql(
    "update agents set last_heartbeat_at = now() - interval '2 hours' where id = $1",
    agent.id,
  );
  return company.hurryUntil("the timer's wake has ended", async () => {
    const wake = (await wakes())[length];
    const { status } = await company.api("GET", `/agents/${agent.id}`);
    return ["completed", "skipped"].includes(wake?.status) && status !== "running" && wake;
  });
}

// One at a time: on a busy machine, three tabs that load together come close to their timeouts.
describe("on the page", () => {
  test("`fall-back` carries the work on with another model, and is undone", async (t) => {
    const [ward, page] = [await newWard(t), await newTab(t)];
    const { company } = ward;
    const ada = await hireAda(company);
    const issue = await assign(company, ada);
    await company.settle(3);
    await ward.watch();
    await offering(ward, "fall-back");

    await page.goto(company.pageUrl);
    await page.locator("[data-remedy=fall-back]").click();
    const form = page.locator(".kiki-remedies form");
    await form.getByLabel("Model", { exact: true }).fill(SPARE);
    await form.locator("[type=submit]").click();
    assert.match(await row(page, /Started: |Kiki did not /).innerText(), /Started: /);

    await ward.sweepUntilDone(issue);
    assert.deepEqual(modelsAsked(ada, issue), [USUAL, SPARE]);
    await sweepUntilPutBack(ward, issue);
  });

  test("a fallback is chosen on the way to acting, and the last day tells of it", async (t) => {
    const [ward, page] = [await newWard(t), await newTab(t)];
    const { company } = ward;
    const ada = await hireAda(company);
    const sam = await company.realAgent("Sam", "Codex");
    const issue = await assign(company, ada);
    await company.settle(3);
    await ward.watch({ mode: "observe" });
    await ward.sweep();

    await page.goto(company.pageUrl);
    await button(page, "See what Kiki would do").click();
    const choices = section(page, "What Kiki may fix by itself");
    await choices.getByText(`Today it would take up 1 issue: ${issue.identifier}.`).waitFor();
    await button(choices, "Add a fallback").click();
    const entry = page.getByRole("group", { name: "Fallback 1" });
    await entry.getByLabel("For").selectOption({ label: "Ada" });
    await entry.getByLabel("Or stand-in").selectOption({ label: "Ada" });
    await entry.getByText("An agent cannot be its own stand-in.").waitFor();
    await entry.getByLabel("Or stand-in").selectOption({ label: "Sam" });
    await row(section(page, "What Kiki would do"), "Carry it on with Sam").waitFor();
    await button(page, "Start acting").click();
    await page.getByText("Kiki acts from its next sweep").waitFor();

    await ward.sweepUntilDone(issue);
    assert.equal((await company.reread(issue)).assigneeAgentId, sam.id);
    await ward.sweepUntil("the recovery is counted", async () =>
      (await company.route("GET", "/summary")).lastDay[0].includes(issue.identifier),
    );
    await page.reload();
    const lastDay = section(page, "The last day");
    await lastDay.getByText("Kiki got 1 stuck issue running").waitFor();
    await lastDay.getByText("Nothing needs a person.").waitFor();

    await page.locator(".kiki-page").getByRole("link", { name: "Settings", exact: true }).click();
    await entry.getByRole("option", { name: "Sam", selected: true }).waitFor({ state: "attached" });
    assert.equal(await entry.getByLabel("For").inputValue(), ada.id);
  });

  test("`skip-idle-runs` stops an idle timer's runs, and keeps the other settings", async (t) => {
    const [ward, page] = [await newWard(t), await newTab(t)];
    const { company } = ward;
    const heartbeat = { enabled: true, intervalSec: 3_600, maxConcurrentRuns: 2, maxDailyRuns: 50 };
    const ada = await company.realAgent("Ada", "Claude Code", {
      model: await Model.start(() => ({ say: "There is nothing to do." })),
      runtimeConfig: { heartbeat, keptByTheTeam: "yes" },
    });
    for (let run = 0; run < 3; run++) {
      assert.equal((await timerFires(company, ada)).status, "completed");
    }
    await ward.watch();
    assert.match((await offering(ward, "skip-idle-runs")).evidence, /24 runs/);

    await page.goto(company.pageUrl);
    await pressRemedy(page, "skip-idle-runs");
    await ward.onlyPost(/Resolved/);
    assert.deepEqual(await incidentsOf(company), []);
    const { runtimeConfig, adapterConfig } = await company.api("GET", `/agents/${ada.id}`);
    assert.deepEqual(adapterConfig, ada.adapterConfig);
    assert.deepEqual(runtimeConfig, {
      ...ada.runtimeConfig,
      heartbeat: { ...ada.runtimeConfig.heartbeat, skipTimerWhenNoActionableWork: true },
    });
    assert.partialDeepStrictEqual(runtimeConfig, { heartbeat, keptByTheTeam: "yes" });
    assert.deepEqual(
      { ...(await timerFires(company, ada)) },
      { status: "skipped", reason: "heartbeat.timer.no_actionable_work" },
    );
    assert.equal((await company.runs()).length, 3);
  });
});
