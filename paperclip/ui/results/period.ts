/** The journal's days, laid out over a period. */

import type { Day } from "../api/Day.ts";
import type { Totals } from "../api/Totals.ts";

const DAY_MS = 86_400_000;

const NOTHING: Totals = {
  stalls: 0,
  recoveries: 0,
  recoverySeconds: 0,
  escalations: 0,
  wakes: 0,
  runsStarted: 0,
  responses: 0,
  progressed: 0,
  wastedWakes: 0,
  runs: 0,
  runSeconds: 0,
  costCents: 0,
  tokens: 0,
  mends: 0,
  failedMends: 0,
};

/** Every UTC day up to today. The journal has none for a day on which nothing happened. */
export function lastDays(known: Day[], length: number, now: string): Day[] {
  return Array.from({ length }, (_, index) => {
    const date = new Date(Date.parse(now) - (length - 1 - index) * DAY_MS)
      .toISOString()
      .slice(0, 10);
    const rankings = { runsByAgent: {}, runsByCause: {}, tokensByAgent: {}, tokensByCause: {} };
    const empty = { ...NOTHING, date, ...rankings };
    return known.find((day) => day.date === date) ?? empty;
  });
}

export function sum(days: Day[]): Totals {
  const total = { ...NOTHING };
  for (const key of Object.keys(total) as (keyof Totals)[]) {
    for (const day of days) total[key] += day[key];
  }
  return total;
}

/** Adds up amounts that are kept by name, and puts the largest first. */
export function ranked<Name extends string>(daily: Partial<Record<Name, number>>[]) {
  const sums = new Map<Name, number>();
  for (const [name, amount] of daily.flatMap(Object.entries) as [Name, number][]) {
    sums.set(name, (sums.get(name) ?? 0) + amount);
  }
  return [...sums].filter(([, amount]) => amount > 0).sort(([, one], [, other]) => other - one);
}

export function meanRecoverySeconds({ recoveries, recoverySeconds }: Totals) {
  return recoveries === 0 ? 0 : recoverySeconds / recoveries;
}
