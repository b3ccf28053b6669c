/** What the queries of several interfaces share. */

import { HostFailure } from "../errors.ts";

/** The company, hidden from the planner, which would take a new one for empty and pick any index. */
export const COMPANY = "(select $1::uuid)";

/**
 * A time as milliseconds: a large sweep would spend a third of its bytes and time on dates.
 * Outside JSON, the driver gives it as text unless it is cast to `float8`.
 */
export const millis = (time: string) => `((date_part('epoch', ${time}) * 1e6)::bigint / 1000)`;

export function instant(time: number | string | Date): bigint {
  return BigInt(typeof time === "number" ? Math.trunc(time) : new Date(time).getTime());
}

export function optionalInstant(time: number | string | null): bigint | undefined {
  return time === null ? undefined : instant(time);
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export const isUuid = (id: unknown): id is string => typeof id === "string" && UUID.test(id);

/** The id, if anything could have it. Postgres fails a whole query on any other. */
export function uuid(id: string): string {
  if (isUuid(id)) return id;
  throw new HostFailure({ tag: "not-found" });
}

/** Text as an id, or null where a cast would fail the query. */
export const asUuid = (text: string) =>
  `substring(${text}, '^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$')::uuid`;

/** A column that not every Paperclip has. Where the row lacks it, the name falls through to `absent`. */
export const column = (row: string, name: string, absent: string) =>
  `(select (select ${name} from (select ${row}.*) own) from (select ${absent} as ${name}) absent)`;

/** Paperclip cannot bind an array, so `LISTED_IDS` splits this again. */
export function idList(ids: string[]): string {
  return ids.filter(isUuid).join();
}

export const LISTED_IDS = "any(string_to_array($2, ',')::uuid[])";

/** A time that was passed as milliseconds. */
export const timeAt = (parameter: string) => `to_timestamp(${parameter}::float8 / 1000)`;
