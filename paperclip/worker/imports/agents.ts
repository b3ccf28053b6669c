import type { Company } from "../company.ts";
import { woken } from "../errors.ts";
import type { Agents, Served } from "../wit.ts";
import { runsOnServer } from "./environment.ts";
import { INSTRUCTIONS, instructionsPath } from "./instructions.ts";
import type { InstructionsRow } from "./instructions.ts";
import { IS_VISIBLE_RUN, RUN_ISSUE } from "./privacy.ts";
import { column, COMPANY, instant, optionalInstant, timeAt, uuid } from "./rows.ts";
import {
  COST_CENTS,
  HAS_A_RESULT,
  HAS_EXECUTED,
  NO_WORDS,
  run,
  TOKENS,
  toCount,
  toRun,
} from "./runs.ts";
import type { RunRow } from "./runs.ts";
import { timers } from "./timers.ts";
import type { Heartbeat } from "./timers.ts";

const LATEST_RUNS = 5;

const ALL_ITS_RUNS = `public.heartbeat_runs r where r.company_id = ${COMPANY} and r.agent_id = a.id`;
const TODAY = "date_trunc('day', now(), 'UTC')";

// `offset 0` keeps the costly privacy condition to the few rows that are taken.
const itsNewest = (count: number, condition: string, order: string) => `(
  select * from (select * from ${ALL_ITS_RUNS} and ${condition} order by ${order} desc offset 0) r
  where ${IS_VISIBLE_RUN} limit ${count})`;

// Ordered by the bare column, Postgres would walk all the company's runs to find these few.
const CREATION = "r.created_at + interval '0'";

// An agent's runs are indexed by their start, and a run can fail without starting.
// The array hides the number of agents from the planner, which would compile the query for many.
const AGENTS = `
  select a.id, a.name, a.role, a.title, a.capabilities, a.reports_to, a.status, a.pause_reason,
    ${column("a", "lifecycle_state", "null::text")} as lifecycle,
    a.adapter_type, a.adapter_config->>'engine' as engine,
    a.runtime_config->'heartbeat' as heartbeat, ${INSTRUCTIONS},
    (select json_agg(${run(RUN_ISSUE)} order by r.created_at)
      from ${itsNewest(1_000, "r.status = 'running'", CREATION)} r) as running,
    (select json_agg(${run(RUN_ISSUE)} order by coalesce(r.started_at, r.created_at) desc) from (
      ${itsNewest(LATEST_RUNS, `${HAS_A_RESULT} and r.started_at is not null`, "r.started_at")}
      union all
      ${itsNewest(LATEST_RUNS, `${HAS_A_RESULT} and r.started_at is null`, CREATION)}) r)
      as latest_runs,
    (select r.finished_at
      from ${itsNewest(1, "r.status = 'succeeded' and r.started_at is not null", "r.started_at")} r)
      as last_success_at,
    (select count(*)::int from ${ALL_ITS_RUNS} and r.started_at >= ${TODAY}
      and r.status not in ('queued', 'scheduled_retry')) as runs_today,
    (select coalesce(sum(bill.cost_cents), 0)::float8 from public.cost_events bill
      where bill.company_id = ${COMPANY} and bill.agent_id = a.id and bill.occurred_at >= ${TODAY})
      as cents_today
  from unnest(array(select a.id from public.agents a where a.company_id = $1)) wanted(id),
  lateral (select * from public.agents a where a.id = wanted.id offset 0) a
  order by a.created_at`;

const SPENDING = `
  select r.agent_id as agent, count(*)::int as runs,
    count(*) filter (where r.invocation_source = 'timer')::int as timer_runs, sum(${TOKENS})::float8 as tokens,
    sum(${COST_CENTS})::float8 as cents, min(r.created_at) as first_at,
    sum(date_part('epoch', coalesce(r.finished_at, now()) - r.started_at)) as seconds
  from public.heartbeat_runs r
  where r.company_id = ${COMPANY} and r.context_snapshot->>'issueId' is null
    and r.created_at >= ${timeAt("$2")} and ${HAS_EXECUTED} and ${RUN_ISSUE} is null and ${IS_VISIBLE_RUN}
    and r.id not in (select c.created_by_run_id from public.issue_comments c
      where c.company_id = ${COMPANY} and c.created_at >= ${timeAt("$2")}
        and c.created_by_run_id is not null and c.body not in ${NO_WORDS})
  group by r.agent_id order by first_at`;

interface SpendingRow {
  agent: string;
  runs: number;
  timer_runs: number;
  seconds: number;
  tokens: number;
  cents: number;
  first_at: string;
}

interface AgentRow extends InstructionsRow {
  id: string;
  name: string;
  role: string;
  title: string | null;
  capabilities: string | null;
  reports_to: string | null;
  status: string;
  pause_reason: string | null;
  lifecycle: string | null;
  adapter_type: string;
  engine: string | null;
  heartbeat: Heartbeat;
  running: RunRow[] | null;
  latest_runs: RunRow[] | null;
  last_success_at: string | null;
  runs_today: number;
  cents_today: number;
}

export function agents(company: Company): Served<typeof Agents> {
  return {
    async all() {
      const rows = await company.query<AgentRow>(AGENTS);
      const byAgent = await timers(company, rows);
      return rows.map((row) => ({ ...toAgent(row), timer: byAgent.get(row.id) }));
    },
    async spendingWithoutIssue(since) {
      const rows = await company.query<SpendingRow>(SPENDING, String(since));
      return rows.map(({ agent, runs, timer_runs, seconds, tokens, cents, first_at }) => ({
        agent,
        runs,
        timerRuns: timer_runs,
        seconds: toCount(seconds),
        tokens: toCount(tokens),
        costCents: toCount(cents),
        firstAt: instant(first_at),
      }));
    },
    runsOnServer: (id) => runsOnServer(company, id),
    async invoke(id, prompt, reason) {
      const invoked = company.paperclip.agents.invoke(uuid(id), company.id, { prompt, reason });
      return (await woken(invoked)).runId;
    },
  };
}

function toAgent(row: AgentRow): Agents.Agent {
  // Paperclip still honours three older names for this switch.
  const { wakeOnDemand, wakeOnAssignment, wakeOnOnDemand, wakeOnAutomation } = row.heartbeat ?? {};
  return {
    id: row.id,
    name: row.name,
    role: row.role,
    title: row.title ?? undefined,
    capabilities: row.capabilities ?? undefined,
    reportsTo: row.reports_to ?? undefined,
    availability: availability(row),
    adapter: row.adapter_type,
    engine: row.engine ?? undefined,
    dailyCapReached: hasReachedDailyCap(row),
    wakesOnDemand:
      (wakeOnDemand ?? wakeOnAssignment ?? wakeOnOnDemand ?? wakeOnAutomation) !== false,
    hasInstructions: instructionsPath(row) !== undefined,
    running: (row.running ?? []).map(toRun),
    latestRuns: (row.latest_runs ?? []).slice(0, LATEST_RUNS).map(toRun),
    lastSuccessAt: optionalInstant(row.last_success_at),
  };
}

/** A newer Paperclip's `lifecycle_state`. Its `status` reads `paused` in most of these. */
const LIFECYCLE = new Map<string, Agents.Availability>([
  ["pending_approval", "pending-approval"],
  ["preparing", "starting"],
  ["verifying", "starting"],
  ["resuming", "starting"],
  ["terminating", "terminated"],
  ["cleaning_up", "terminated"],
  ["terminated", "terminated"],
  ["rejected", "terminated"],
]);

function availability({ status, pause_reason, lifecycle }: AgentRow): Agents.Availability {
  if (lifecycle !== null && !["ready", "pausing", "paused"].includes(lifecycle)) {
    return LIFECYCLE.get(lifecycle) ?? "unknown";
  }
  if (status === "paused") return pause_reason === "budget" ? "over-budget" : "paused";
  if (status === "pending_approval") return "pending-approval";
  if (status === "terminated") return "terminated";
  return ["active", "idle", "running", "error"].includes(status) ? "available" : "unknown";
}

/** As Paperclip decides it, which has four names for each cap and takes a cap that is no number for 0. */
function hasReachedDailyCap({ heartbeat, runs_today, cents_today }: AgentRow): boolean {
  const reaches = (used: number, ...names: string[]) => {
    const cap = names.map((name) => heartbeat?.[name]).find((value) => value != null) ?? "";
    if (typeof cap !== "number") return cap !== "";
    return cap >= 0 && used >= Math.floor(cap);
  };
  return (
    reaches(runs_today, "maxDailyRuns", "dailyRunLimit", "dailyRunCap", "maxRunsPerDay") ||
    reaches(
      cents_today,
      "maxDailyCostCents",
      "dailyCostCentsLimit",
      "dailySpendCentsLimit",
      "dailyBudgetCents",
    )
  );
}
