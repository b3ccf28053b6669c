/** One side's night, and the morning after it. */

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Company } from "../../sandbox/company.ts";
import type { Paperclip } from "../../sandbox/paperclip.ts";
import { HOUR_MS, NIGHT_HOURS, TICK_MS } from "./clock.ts";
import { Operator } from "./operator.ts";
import { SIDES } from "./sides.ts";
import type { Side, TakeSide } from "./sides.ts";
import { tally } from "./tally.ts";
import { TROUBLES } from "./troubles.ts";
import type { Trouble } from "./troubles.ts";

/** So many ticks with no live run, and what the operator last did has had all its effect. */
const CALM_TICKS = 3;
const LONGEST_WAIT_MS = 120_000;
const MOST_VISITS = 3;

export async function measureNight(paperclip: Paperclip, name?: string) {
  const company = await paperclip.createCompany("Night");
  const troubles = await play(company, SIDES[name as keyof typeof SIDES]);
  if (name !== "kiki") assert.deepEqual(await company.kikiActivity(), []);
  // That ends the runs that are still live.
  await company.archive();
  return { side: name, troubles };
}

async function play(company: Company, takeSide: TakeSide) {
  const spare = await company.realAgent("Sam", "Codex");
  const side = await takeSide(company, spare);
  const troubles: Trouble[] = [];
  const dusk = new Date();
  for (const trouble of TROUBLES) troubles.push(await trouble(company, spare));
  while (Date.now() < dusk.getTime() + NIGHT_HOURS * HOUR_MS) await tick(company, side);
  const atDawn = await tally(company, troubles, dusk);

  const operator = new Operator(company, troubles);
  await operator.fixOutside();
  await side.fixCauses(operator);
  for (let visit = 1; !(await settles(company, side, operator)) && visit < MOST_VISITS; visit++) {
    await operator.nudgeOpenIssues();
  }
  const open = await operator.openIssues();
  return atDawn.map(({ trouble, ...figures }) => ({
    ...{ name: trouble.name, issues: trouble.issues.length, ...figures },
    actions: operator.actionsOn(trouble),
    leftOpen: open.filter((each) => each.trouble === trouble).length,
  }));
}

async function tick(company: Company, side: Side) {
  const pause = sleep(TICK_MS);
  await company.hurry();
  await side.watch?.();
  await pause;
}

/** Lets the work go on until it is all done, or nothing more happens. True if it is done. */
async function settles(company: Company, side: Side, operator: Operator) {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  for (let calm = 0; calm < CALM_TICKS && performance.now() < deadline;) {
    await tick(company, side);
    if ((await operator.openIssues()).length === 0) return true;
    calm = (await company.openRuns()).length > 0 ? 0 : calm + 1;
  }
  return false;
}
