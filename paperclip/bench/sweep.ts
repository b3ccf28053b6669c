/** Quiet sweeps of a large backlog, beside Paperclip's own listings of it. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Company } from "../sandbox/company.ts";
import type { Paperclip } from "../sandbox/paperclip.ts";
import { seedBacklog } from "./backlog.ts";
import { installListing, listByRest, listBySdk } from "./listing.ts";

const WARM_UPS = 3;
const ROUNDS = 15;

interface Status {
  lastSweepAt: string;
  watched: number;
  stalls: unknown[];
  problems: string[];
}

export async function measureSweeps(paperclip: Paperclip) {
  await installListing(paperclip);
  const small = await measure(paperclip, 1_000, { sdk: listBySdk, rest: listByRest });
  const large = await measure(paperclip, 10_000, {});
  return { small, large };
}

type Listings = Record<string, typeof listBySdk>;

async function measure(paperclip: Paperclip, issues: number, listings: Listings) {
  const company = await paperclip.createCompany(`Backlog of ${issues}`);
  await seedBacklog(company, issues);
  const runs = (await company.runs()).length;
  await company.configure({ reaper: { mode: "act" } });

  const times: Record<string, number[]> = {};
  let lastStartedAt = 0;
  for (let round = -WARM_UPS; round < ROUNDS; round++) {
    const record = (name: string, ms: number) => round >= 0 && (times[name] ??= []).push(ms);
    lastStartedAt = Date.now();
    record("sweep", (await company.runJob("heartbeat")).durationMs);
    for (const [name, list] of Object.entries(listings)) {
      const { ms, count } = await list(company);
      assert.equal(count, issues, `the ${name} listing is incomplete`);
      record(name, ms);
    }
  }
  const megabytes = peakMegabytes(await paperclip.kiki.ready());

  await assertSweptQuietly(company, issues, lastStartedAt);
  assert.equal((await company.runs()).length, runs, "a run started");
  await company.archive();
  return { ...times, megabytes };
}

async function assertSweptQuietly(company: Company, issues: number, since: number) {
  const { lastSweepAt, watched, stalls, problems } = await company.status<Status>();
  assert.deepEqual({ watched, stalls, problems }, { watched: issues, stalls: [], problems: [] });
  // The status gives whole seconds.
  assert.ok(Date.parse(lastSweepAt) > since - 1_000, "the last job swept nothing");
  assert.deepEqual(await company.kikiActivity(), []);
}

/** The most that the process has ever had resident. Linux alone keeps this. */
function peakMegabytes(pid: number): number {
  const kibibytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}
