/** The same bad day for two companies in one Paperclip, one with Kiki and one without. */

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Company } from "../../sandbox/company.ts";
import type { Paperclip } from "../../sandbox/paperclip.ts";
import { incidentsOf } from "../../sandbox/remedies.ts";
import { Side } from "./side.ts";
import { TROUBLES } from "./troubles.ts";

/** The day is shortened to minutes, and Kiki's waits with it. */
const REAPER = { mode: "act", brake: true, stallAfter: "45s", loopRuns: 6 };
const UNATTENDED_MS = 180_000;
const SWEEP_EVERY_MS = 5_000;
/** So many sweeps with no live run, and what was last done has had all its effect. */
const CALM_SWEEPS = 4;
const LONGEST_WAIT_MS = 90_000;
const MOST_VISITS = 3;

export async function measureBadDay(paperclip: Paperclip) {
  const withKiki = new Side(await paperclip.createCompany("With Kiki"));
  const without = new Side(await paperclip.createCompany("Without"));
  const sides = [withKiki, without];
  await withKiki.company.configure({ reaper: REAPER });
  for (const trouble of TROUBLES) {
    await Promise.all(sides.map(async (side) => side.troubles.push(await trouble(side.company))));
  }

  async function tick() {
    const pause = sleep(SWEEP_EVERY_MS);
    for (const { company } of sides) await company.hurry();
    await withKiki.company.runJob("heartbeat");
    await pause;
  }

  async function untilCalm() {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    for (let calm = 0; calm < CALM_SWEEPS && performance.now() < deadline;) {
      await tick();
      const [live] = await paperclip.sql(
        "select 1 from heartbeat_runs where status in ('queued', 'running', 'scheduled_retry')",
      );
      calm = live ? 0 : calm + 1;
    }
  }

  const loop = new LoopWatch(withKiki.company);
  for (const end = performance.now() + UNATTENDED_MS; performance.now() < end;) {
    await tick();
    await loop.afterSweep();
  }

  for (const side of sides) await side.arrive();
  await Promise.all([withKiki.pressRemedies(), without.fixByHand()]);
  for (let visit = 0; visit < MOST_VISITS; visit++) {
    await untilCalm();
    if ((await Promise.all(sides.map((side) => side.unfinished()))).flat().length === 0) break;
    await without.nudgeIdleIssues();
    // What Kiki has no remedy for is left to Paperclip's screens there too.
    await (visit === 0 ? withKiki.pressRemedies() : withKiki.nudgeIdleIssues());
  }
  assert.deepEqual(await without.company.kikiActivity(), []);
  return {
    withKiki: await withKiki.figures(),
    without: await without.figures(),
    sweepsToBrake: loop.sweepsToBrake(),
  };
}

/** Counts the sweeps after the one that reports the loop, until a brake blocks its issue. */
class LoopWatch {
  readonly #company: Company;
  #sweeps?: number;
  #isBraked = false;

  constructor(company: Company) {
    this.#company = company;
  }

  async afterSweep() {
    if (this.#isBraked) return;
    const [id] =
      (await incidentsOf(this.#company)).find(({ cause }) => cause === "looping")?.issueIds ?? [];
    if (!id) return;
    this.#sweeps = (this.#sweeps ?? -1) + 1;
    this.#isBraked = ((await this.#company.reread({ id })).blockedBy ?? []).length > 0;
  }

  sweepsToBrake() {
    assert.ok(this.#isBraked, "the loop was never stopped");
    return this.#sweeps;
  }
}
