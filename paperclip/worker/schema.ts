/** Finds out what a failed query missed in Paperclip's tables. Paperclip passes on no reason. */

import type { PluginContext } from "@paperclipai/plugin-sdk";
import { HostFailure } from "./errors.ts";

export const TESTED_PAPERCLIP = "2026.916.1";

type Database = Pick<PluginContext["db"], "query">;

/** A failure that names the missing tables and columns, if that is what is wrong. */
export async function schemaFailure(db: Database, sql: string): Promise<HostFailure | undefined> {
  const missing: string[] = [];
  for (const [table, needed] of columnsIn(sql)) {
    const present = await columnsOf(db, table);
    if (!present) missing.push(`the table ${table}`);
    const lacking = [...needed].filter((name) => present && !present.includes(name));
    missing.push(...lacking.map((name) => `the column ${table}.${name}`));
  }
  // A database that is down seems to lack every table.
  if (missing.length === 0 || !(await db.query("select 1").catch(() => false))) return undefined;
  const lacks = `Paperclip's database lacks ${new Intl.ListFormat("en").format(missing)}`;
  const val = `${lacks}. This version of Kiki is tested with Paperclip ${TESTED_PAPERCLIP}`;
  return new HostFailure({ tag: "unavailable", val });
}

/** By table. Queries write each column as `alias.name`, and never give two tables one alias. */
function columnsIn(sql: string): Map<string, Set<string>> {
  const found = (pattern: string) =>
    Array.from(sql.matchAll(new RegExp(pattern, "g")), ([, name = ""]) => name);
  const computed = new Set(found(String.raw`\bas (\w+)`));
  const tables = new Map<string, Set<string>>();
  for (const [, table = "", alias = ""] of sql.matchAll(/\bpublic\.(\w+) (\w+)/g)) {
    const names = found(String.raw`\b${alias}\.(\w+)`).filter((name) => !computed.has(name));
    tables.set(table, new Set([...(tables.get(table) ?? []), ...names]));
  }
  return tables;
}

async function columnsOf(db: Database, table: string): Promise<string[] | undefined> {
  const nulls = `select t.* from (select 1) one left join public.${table} t on false`;
  const [row] = await db.query<object>(nulls).catch(() => []);
  return row && Object.keys(row);
}
