/** Paperclip's requests, as the component takes them. */

import type { PluginApiRequestInput } from "@paperclipai/plugin-sdk";
import type { Company } from "./company.ts";
import { isUuid } from "./imports/rows.ts";
import type { Hooks } from "./wit.ts";

const AGENT_OF_RUN = `
  select r.agent_id as id from public.heartbeat_runs r where r.company_id = $1 and r.id = $2`;

/**
 * A request that names a run is that run's agent's. Without logins, Paperclip takes one that lacks
 * the agent's key for the board's. None if the company has no such run.
 */
export async function callerOf(
  company: Company,
  { actorType, actorId, runId }: PluginApiRequestInput["actor"],
): Promise<Hooks.Caller | undefined> {
  if (actorType !== "user") return { tag: "agent", val: { id: actorId, run: runId ?? undefined } };
  if (!runId) return { tag: "board", val: actorId };
  const [agent] = isUuid(runId) ? await company.query<{ id: string }>(AGENT_OF_RUN, runId) : [];
  return agent && { tag: "agent", val: { id: agent.id, run: runId } };
}

export function toRequest(
  { routeKey, query, body }: PluginApiRequestInput,
  caller: Hooks.Caller,
): Hooks.Request {
  return {
    route: routeKey,
    caller,
    query: Object.entries(query).flatMap(([name, values]) =>
      [values].flat().map((value): [string, string] => [name, value]),
    ),
    body: JSON.stringify(body ?? null),
  };
}
