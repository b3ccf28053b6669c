/** The journal's days, laid out over a period. */

import type { Day, Totals } from "../data/status.ts";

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
  costCents: 0,
};

/** Every UTC day up to today. The journal has none for a day on which nothing happened. */
export function lastDays(known: Day[], length: number, now: string): Day[] {
  return Array.from({ length }, (_, index) => {
    const date = new Date(Date.parse(now) - (length - 1 - index) * DAY_MS)
      .toISOString()
      .slice(0, 10);
    return known.find((day) => day.date === date) ?? { ...NOTHING, date };
  });
}

export function sum(days: Day[]): Totals {
  const total = { ...NOTHING };
  for (const key of Object.keys(total) as (keyof Totals)[]) {
    for (const day of days) total[key] += day[key];
  }
  return total;
}

export function meanRecoverySeconds({ recoveries, recoverySeconds }: Totals) {
  return recoveries === 0 ? 0 : recoverySeconds / recoveries;
}
