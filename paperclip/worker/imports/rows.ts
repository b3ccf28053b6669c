/** What the queries of several interfaces share. */

import { HostFailure } from "../errors.ts";
import type { Types } from "../wit.ts";

/** The company, hidden from the planner, which would take a new one for empty and pick any index. */
export const COMPANY = "(select $1::uuid)";

/** A time as milliseconds: a large sweep would spend a third of its bytes and time on dates. */
export const millis = (time: string) =>
  `round(date_part('epoch', date_trunc('milliseconds', ${time})) * 1000)`;

export function instant(time: number | string | Date): bigint {
  return BigInt(new Date(time).getTime());
}

export function optionalInstant(time: number | string | null): bigint | undefined {
  return time === null ? undefined : instant(time);
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** The id, if anything could have it. Postgres fails a whole query on any other. */
export function uuid(id: string): string {
  if (UUID.test(id)) return id;
  throw new HostFailure({ tag: "not-found" });
}

/** Paperclip cannot bind an array, so `LISTED_IDS` splits this again. */
export function idList(ids: string[]): string {
  return ids.filter((id) => UUID.test(id)).join();
}

export const LISTED_IDS = "any(string_to_array($2, ',')::uuid[])";

/** Run `r` as a `RunRow`. Its names would be a third of a large sweep's bytes. */
export const RUN = `json_build_array(
  r.id, r.agent_id, r.status, ${millis("r.created_at")}, ${millis("r.started_at")},
  ${millis("r.last_output_at")}, ${millis("r.finished_at")},
  nullif(left(concat_ws(': ', r.error_code, r.error), 300), ''))`;

export type RunRow = [
  id: string,
  agent: string,
  status: string,
  createdAt: number,
  startedAt: number | null,
  lastOutputAt: number | null,
  finishedAt: number | null,
  error: string | null,
];

const RUN_STATES: Partial<Record<string, Types.RunState>> = {
  scheduled_retry: "scheduled",
  queued: "queued",
  running: "running",
  succeeded: "succeeded",
  cancelled: "cancelled",
};

export function toRun(row: RunRow): Types.Run {
  const [id, agent, status, createdAt, startedAt, lastOutputAt, finishedAt, error] = row;
  return {
    id,
    agent,
    state: RUN_STATES[status] ?? "failed",
    createdAt: instant(createdAt),
    startedAt: optionalInstant(startedAt),
    lastOutputAt: optionalInstant(lastOutputAt),
    endedAt: optionalInstant(finishedAt),
    error: error ?? undefined,
  };
}
