/** Reads and saves the settings through Paperclip's own API, which lets only instance admins save. */

import { request } from "../data/request.ts";
import { refreshAll, SELDOM, useCompanyId, useResource } from "../data/resource.ts";
import type { Loaded } from "../data/resource.ts";
import { edited, plainSecrets } from "./values.ts";
import type { Edits, SecretRef, Values } from "./values.ts";

/** Null until the first save. */
export type Saved = { configJson: Values } | null;

const CONFIG = "/api/plugins/kiki/config";

export const WHO_CAN_SAVE =
  "an instance admin: the person who set up this Paperclip, or someone whom they made one";

export function useSavedSettings(): Loaded<Saved> {
  return useResource(`${CONFIG}?companyId=${useCompanyId()}`, SELDOM);
}

/**
 * Applies `edits` to what is saved at this moment, since Paperclip replaces all settings at once.
 * The text of a secret field goes into a new Paperclip secret, and only the reference is saved.
 */
export async function saveSettings(companyId: string, edits: Edits) {
  const saved = await request<Saved>(`${CONFIG}?companyId=${companyId}`);
  let configJson = edited(saved?.configJson ?? {}, edits);
  for (const { key, label, text } of plainSecrets(configJson)) {
    const reference = text === "" ? undefined : await newSecret(companyId, label, text);
    configJson = edited(configJson, { [key]: reference });
  }
  await request(CONFIG, { companyId, configJson });
}

/** Saves, and resolves once every view shows the result. */
export async function saveAndShow(companyId: string, edits: Edits) {
  await saveSettings(companyId, edits);
  await refreshAll();
}

async function newSecret(companyId: string, label: string, value: string): Promise<SecretRef> {
  // Names must be unique, and the secret that is being replaced may serve something else too.
  const name = `Kiki's ${label.toLowerCase()}, ${new Date().toISOString()}`;
  const url = `/api/companies/${companyId}/secrets`;
  const { id } = await request<{ id: string }>(url, { name, value });
  return { type: "secret_ref", secretId: id };
}
