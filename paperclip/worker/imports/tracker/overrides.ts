/** What an issue overrides in its assignee's configuration. */

import type { PluginContext } from "@paperclipai/plugin-sdk";
import type { Company } from "../../company.ts";
import { HostFailure, written } from "../../errors.ts";
import { IS_VISIBLE } from "./fields.ts";

/** Other keys stay out of the component: `env`, for one, holds secrets. */
const SHOWN_KEYS = ["mode", "model", "engine", "nonInteractivePermissions"];

/** Those of issue `i`, as pairs of key and value, or null. */
export const OVERRIDES = `case when i.assignee_adapter_overrides is not null then (
  select json_agg(json_build_array(name, value) order by name)
  from unnest('{${SHOWN_KEYS.join()}}'::text[]) name,
    jsonb_extract_path_text(i.assignee_adapter_overrides, 'adapterConfig', name) value
  where value is not null) end`;

const CURRENT = `select i.assignee_adapter_overrides as overrides from public.issues i
  where i.company_id = $1 and i.id = $2 and ${IS_VISIBLE}`;

type Fields = Record<string, unknown>;
type Patch = Parameters<PluginContext["issues"]["update"]>[1];

/** Paperclip replaces the whole column, so this reads it first. */
export async function setOverride(company: Company, id: string, key: string, value?: string) {
  const [row] = await company.query<{ overrides: { adapterConfig?: Fields } | null }>(CURRENT, id);
  if (!row) throw new HostFailure({ tag: "not-found" });
  const adapterConfig = orNothing({ ...row.overrides?.adapterConfig, [key]: value });
  // The SDK's type leaves this field out, and the server takes it.
  const patch = {
    assigneeAdapterOverrides: orNothing({ ...row.overrides, adapterConfig }) ?? null,
  };
  await written(company.paperclip.issues.update(id, patch as Patch, company.id));
}

function orNothing(fields: Fields): Fields | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
}
