/** The same night for one company after another, so that no side slows the next. */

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

export async function measureNights(paperclip: Paperclip, sides: string[]) {
  const nights = [];
  for (const side of sides as (keyof typeof SIDES)[]) {
    const company = await paperclip.createCompany(side);
    nights.push({ side, troubles: await play(company, SIDES[side]) });
    if (side !== "kiki") assert.deepEqual(await company.kikiActivity(), []);
    await company.archive();
  }
  return nights;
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
