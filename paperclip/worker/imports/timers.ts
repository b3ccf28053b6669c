/** Agents' heartbeat timers, and the runs in which they found nothing to do. */

import type { Company } from "../company.ts";
import type { Agents } from "../wit.ts";
import { IS_VISIBLE_RUN, RUN_ISSUE } from "./privacy.ts";
import { COMPANY, idList, LISTED_IDS } from "./rows.ts";
import { HAS_A_RESULT, NO_WORDS, toCount } from "./runs.ts";
import { billedRuns, toBilledRun } from "./tracker/billed-runs.ts";
import type { BilledRow } from "./tracker/billed-runs.ts";

export type Heartbeat = Record<string, unknown> | null;

const TIMER_RUNS = `
  with newest as (
    select r.* from public.agents a, lateral (
      select * from public.heartbeat_runs r
      where r.company_id = ${COMPANY} and r.agent_id = a.id and r.invocation_source = 'timer'
        and r.started_at is not null and ${HAS_A_RESULT}
      order by r.started_at desc limit 10) r
    where a.company_id = ${COMPANY} and a.id = ${LISTED_IDS}),
  fruitful as (
    select c.created_by_run_id::text as id from public.issue_comments c
    where c.company_id = ${COMPANY} and c.created_at >= (select min(started_at) from newest)
      and c.created_by_run_id is not null and c.body not in ${NO_WORDS}
    union
    select i.origin_run_id::text from public.issues i
    where i.company_id = ${COMPANY} and i.origin_run_id is not null)
  ${billedRuns("null")}, r.status = 'succeeded' and ${RUN_ISSUE} is null and ${IS_VISIBLE_RUN}
    and r.id::text not in (select id from fruitful) as is_idle
  from newest r order by r.started_at desc`;

/** By agent, for those whose timer is switched on. */
export async function timers(company: Company, agents: { id: string; heartbeat: Heartbeat }[]) {
  const all = new Map<string, Agents.Timer>();
  for (const { id, heartbeat } of agents) {
    const { enabled, intervalSec, ...policy } = heartbeat ?? {};
    if (enabled !== true || typeof intervalSec !== "number" || intervalSec <= 0) continue;
    // Paperclip still honours two older names for this switch.
    const skips =
      policy.skipTimerWhenNoActionableWork ??
      policy.requireActionableTimerWork ??
      policy.issueOnlyTimer;
    const seconds = Number(toCount(intervalSec, 2 ** 32 - 1));
    all.set(id, { seconds, skipsIdleRuns: skips === true, idleRuns: [] });
  }
  if (all.size === 0) return all;
  const rows = await company.query<BilledRow & { is_idle: boolean | null }>(
    TIMER_RUNS,
    idList([...all.keys()]),
  );
  const busy = new Set<string>();
  for (const row of rows) {
    const billed = toBilledRun(row);
    if (!row.is_idle) busy.add(billed.run.agent);
    if (!busy.has(billed.run.agent)) all.get(billed.run.agent)?.idleRuns.push(billed);
  }
  return all;
}
