/** Repeated measurements. */

import type { Company } from "../sandbox/company.ts";

const WARM_UPS = 2;
const ROUNDS = 9;

export type Timed = Record<string, () => Promise<number>>;

/** Alternates the measurements, so that a busy moment costs them alike. */
export async function inRounds(timed: Timed) {
  const times: Record<string, number[]> = {};
  for (let round = -WARM_UPS; round < ROUNDS; round++) {
    for (const [name, time] of Object.entries(timed)) {
      const ms = await time();
      if (round >= 0) (times[name] ??= []).push(ms);
    }
  }
  return times;
}

/** The times of a GET, and the size of its answer. */
export async function timeRead(company: Company, path: string, query: Record<string, string>) {
  let answer: unknown;
  const { ms } = await inRounds({
    async ms() {
      const start = performance.now();
      answer = await company.route("GET", path, query);
      return performance.now() - start;
    },
  });
  return { path, ms, bytes: Buffer.byteLength(JSON.stringify(answer)) };
}
