import { isAbsolute, resolve } from "node:path";
import type { Company } from "../company.ts";
import { HostFailure, written } from "../errors.ts";
import type { Agents, Served } from "../wit.ts";
import { readInstructions, replaceInstructions } from "./instructions.ts";
import { COMPANY, optionalInstant, RUN, toRun, uuid } from "./rows.ts";
import type { RunRow } from "./rows.ts";

// Only these two keys: the rest of an adapter's settings can hold secrets.
const INSTRUCTIONS = `
  nullif(trim(a.adapter_config->>'instructionsFilePath'), '') as file,
  a.adapter_config->>'cwd' as cwd`;

interface InstructionsRow {
  file: string | null;
  cwd: string | null;
}

const ITS_RUNS = `public.heartbeat_runs r where r.company_id = ${COMPANY} and r.agent_id = a.id`;
const HAS_A_RESULT = "r.status in ('succeeded', 'failed', 'timed_out', 'interrupted')";

// An agent's runs are indexed by their start, and a run can fail without starting.
const AGENTS = `
  select a.id, a.name, a.role, a.title, a.capabilities, a.reports_to, a.status, a.pause_reason,
    a.runtime_config->'heartbeat' as heartbeat, ${INSTRUCTIONS},
    (select json_agg(${RUN} order by r.created_at) from ${ITS_RUNS} and r.status = 'running')
      as running,
    (select ${RUN} from (
        (select * from ${ITS_RUNS} and ${HAS_A_RESULT} and r.started_at is not null
          order by r.started_at desc limit 1)
        union all
        (select * from ${ITS_RUNS} and ${HAS_A_RESULT} and r.started_at is null
          order by r.created_at desc limit 1)
      ) r order by coalesce(r.started_at, r.created_at) desc limit 1) as last_run,
    (select r.finished_at from ${ITS_RUNS} and r.status = 'succeeded' and r.started_at is not null
      order by r.started_at desc limit 1) as last_success_at
  from public.agents a where a.company_id = $1 order by a.created_at`;

const ONE_AGENT = `select ${INSTRUCTIONS} from public.agents a where a.company_id = $1 and a.id = $2`;

interface AgentRow extends InstructionsRow {
  id: string;
  name: string;
  role: string;
  title: string | null;
  capabilities: string | null;
  reports_to: string | null;
  status: string;
  pause_reason: string | null;
  heartbeat: Record<string, unknown> | null;
  running: RunRow[] | null;
  last_run: RunRow | null;
  last_success_at: string | null;
}

export function agents(company: Company): Served<typeof Agents> {
  async function instructionsOf(id: string) {
    const [row] = await company.query<InstructionsRow>(ONE_AGENT, uuid(id));
    if (!row) throw new HostFailure({ tag: "not-found" });
    return instructionsPath(row);
  }

  return {
    all: async () => (await company.query<AgentRow>(AGENTS)).map(toAgent),
    async invoke(id, prompt, reason) {
      const invoked = company.paperclip.agents.invoke(uuid(id), company.id, { prompt, reason });
      return (await written(invoked)).runId;
    },
    async readInstructions(id) {
      const path = await instructionsOf(id);
      return path === undefined ? undefined : readInstructions(path);
    },
    async writeInstructions(id, expected, content) {
      const path = await instructionsOf(id);
      if (path === undefined) throw new HostFailure({ tag: "not-found" });
      await replaceInstructions(path, expected, content);
    },
  };
}

function instructionsPath({ file, cwd }: InstructionsRow): string | undefined {
  if (file === null) return undefined;
  if (isAbsolute(file)) return file;
  return cwd && isAbsolute(cwd) ? resolve(cwd, file) : undefined;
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
    wakesOnDemand:
      (wakeOnDemand ?? wakeOnAssignment ?? wakeOnOnDemand ?? wakeOnAutomation) !== false,
    hasInstructions: instructionsPath(row) !== undefined,
    running: (row.running ?? []).map(toRun),
    lastRun: row.last_run ? toRun(row.last_run) : undefined,
    lastSuccessAt: optionalInstant(row.last_success_at),
  };
}

function availability({ status, pause_reason }: AgentRow): Agents.Availability {
  if (status === "paused") return pause_reason === "budget" ? "over-budget" : "paused";
  if (status === "pending_approval") return "pending-approval";
  return status === "terminated" ? "terminated" : "available";
}
