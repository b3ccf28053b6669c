/** Sweeps and reads of stalled backlogs, beside Paperclip's own listings of them. */

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Company } from "../sandbox/company.ts";
import type { Paperclip } from "../sandbox/paperclip.ts";
import { until } from "../sandbox/wait.ts";
import type { Page } from "../ui/api/Page.ts";
import type { Stall } from "../ui/api/Stall.ts";
import type { Summary } from "../ui/api/Summary.ts";
import { CAUSES, seedBacklog } from "./backlog.ts";
import { measureFleet } from "./fleet.ts";
import { installListing, listByRest, listBySdk } from "./listing.ts";
import { peakMegabytes } from "./memory.ts";
import { inRounds, timeRead } from "./timing.ts";
import type { Timed } from "./timing.ts";

const STALL_AFTER_S = 30 * 60;
const MOST_SWEEPS_AWAITED = 10;
const HISTORIES_PER_SWEEP = 40;

export async function measureSweeps(paperclip: Paperclip) {
  await installListing(paperclip);

  const hundred = await stalledCompany(paperclip, 100);
  const fewReads = await measureReads(hundred.company);
  await hundred.company.archive();

  const thousand = await stalledCompany(paperclip, 1_000);
  // A stall is listed before its history is read, so the summary cannot tell when reading ends.
  for (let read = 0; read < 1_000; read += HISTORIES_PER_SWEEP) {
    await thousand.company.runJob("heartbeat");
  }
  const listed = (list: typeof listBySdk) => async () => {
    const { ms, count } = await list(thousand.company);
    assert.equal(count, 1_000, "the listing is incomplete");
    return ms;
  };
  const small = await quietSweeps(thousand.company, {
    sdk: listed(listBySdk),
    rest: listed(listByRest),
  });
  await thousand.company.archive();

  const { company, agent } = await stalledCompany(paperclip, 10_000);
  const large = await quietSweeps(company, {});
  const manyReads = await measureReads(company);
  const sweepsToRemind = await sweepsUntilReminded(company, agent);
  const megabytes = await peakMegabytes(paperclip);
  const fleet = await measureFleet(company);
  return { small, large, fewReads, manyReads, sweepsToRemind, megabytes, fleet };
}

/** Swept until Kiki has listed every stall, spent its budget, and has nothing more to send. */
async function stalledCompany(paperclip: Paperclip, stalls: number) {
  const company = await paperclip.createCompany(`Backlog of ${stalls}`);
  const agent = await seedBacklog(company, stalls);
  await company.configure({ reaper: { mode: "act" } });
  let [sent, calm] = [-1, 0];
  const isQuiet = async () => {
    await company.runJob("heartbeat");
    const before = sent;
    sent = (await company.kikiActivity()).length;
    const [live] = await paperclip.sql(
      "select 1 from heartbeat_runs where status in ('queued', 'running')",
    );
    calm = sent === before && !live ? calm + 1 : 0;
    const summary = await company.route<Summary>("GET", "/summary");
    // An issue that was just reminded is not due again yet.
    return calm >= 2 && summary.stalls >= stalls - summary.wakesLastHour && summary;
  };
  const summary = await until(`the backlog of ${stalls} is quiet`, isQuiet, {
    timeoutMs: 900_000,
    everyMs: 0,
  });
  // The reminders can start every such issue of a small backlog.
  const lasting = CAUSES.filter((cause) => cause !== "never-started");
  assert.deepEqual(
    lasting.filter((cause) => !(cause in summary.stallsByCause)),
    [],
  );
  return { company, agent };
}

async function quietSweeps(company: Company, listings: Timed) {
  const sent = (await company.kikiActivity()).length;
  let lastStartedAt = 0;
  const sweep = async () => {
    lastStartedAt = Date.now();
    return (await company.runJob("heartbeat")).durationMs;
  };
  const times = await inRounds({ sweep, ...listings });
  const { lastSweepAt } = await company.route<Summary>("GET", "/summary");
  // The summary gives whole seconds.
  assert.ok(Date.parse(lastSweepAt ?? "") > lastStartedAt - 1_000, "the last job swept nothing");
  assert.equal((await company.kikiActivity()).length, sent, "a sweep sent something");
  return times;
}

async function measureReads(company: Company) {
  const [stall] = (await company.route<Page<Stall>>("GET", "/stalls")).items;
  assert.ok(stall);
  const reads = {
    "/summary": {},
    "/stalls": {},
    "/incidents": {},
    "/history": { issueId: stall.issueId },
  };
  const measured = [];
  for (const [path, query] of Object.entries(reads)) {
    measured.push(await timeRead(company, path, query));
  }
  return measured;
}

/** Kiki first sees the issue while it is healthy, and then it falls due by the real clock. */
async function sweepsUntilReminded(company: Company, agent: { id: string }) {
  const healthyForMs = 2 * (await company.runJob("heartbeat")).durationMs + 3_000;
  const issue = await company.stalledIssue("A new stall", agent);
  const due = sleep(healthyForMs + 1_000);
  await company.backdate(issue, `${STALL_AFTER_S - healthyForMs / 1000} seconds`);
  await company.runJob("heartbeat");
  await due;
  for (let sweeps = 1; sweeps < MOST_SWEEPS_AWAITED; sweeps++) {
    await company.runJob("heartbeat");
    if ((await company.wakes(issue)).length > 0) return sweeps;
  }
  return assert.fail(`the new stall had no reminder in ${MOST_SWEEPS_AWAITED} sweeps`);
}
