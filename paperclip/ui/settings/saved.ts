/** Reads and saves the settings through Paperclip's own API, which lets only instance admins save. */

import { request } from "../data/request.ts";
import { refreshAll, SELDOM, useCompanyId, useResource } from "../data/resource.ts";
import type { Loaded } from "../data/resource.ts";
import { withoutMisplaced } from "./misplaced.ts";
import { listSecrets, removeIfUnused, wasMadeHere, withNewSecrets } from "./secrets.ts";
import { edited, plainSecrets, secretRefs } from "./values.ts";
import type { Edits, Values } from "./values.ts";

/** Null until the first save. */
export type Saved = { configJson: Values } | null;

const CONFIG = "/api/plugins/kiki/config";

export const WHO_CAN_SAVE =
  "an instance admin: the person who set up this Paperclip, or someone whom they made one";

export function useSavedSettings(): Loaded<Saved> {
  return useResource(`${CONFIG}?companyId=${useCompanyId()}`, SELDOM);
}

/** What edits apply to. A plugin has no other way to learn Paperclip's address than a first save. */
export const valuesOf = (saved: Saved): Values =>
  saved ? withoutMisplaced(saved.configJson) : { paperclipUrl: location.origin };

/** Tries what has just been saved, and throws a `RequestError` if it does not work. */
export type Trial = (companyId: string) => Promise<void>;

/**
 * Applies `edits` to what is saved at this moment, since Paperclip replaces all settings at once.
 * If `trial` fails, the earlier settings are put back. Paperclip saves nothing that names a deleted
 * secret, so such a field is cleared, and this resolves to the labels of those.
 */
export async function saveSettings(companyId: string, edits: Edits, trial?: Trial) {
  const [saved, secrets] = await Promise.all([
    request<Saved>(`${CONFIG}?companyId=${companyId}`),
    listSecrets(companyId).catch(() => undefined),
  ]);
  const deleted = (values: Values) =>
    secretRefs(values).filter(({ secretId }) => secrets?.every(({ id }) => id !== secretId));
  const write = (values: Values, afterwards?: () => Promise<void>) => {
    const cleared = Object.fromEntries(deleted(values).map(({ key }) => [key, undefined]));
    return withNewSecrets(companyId, edited(values, cleared), async (configJson) => {
      await request(CONFIG, { companyId, configJson });
      await afterwards?.();
    });
  };
  const before = valuesOf(saved);
  const after = edited(before, edits);
  await write(after, async () => {
    await trial?.(companyId).catch(async (failure: unknown) => {
      await write(before);
      throw failure;
    });
  });
  const pasted = plainSecrets(after).filter(({ text }) => text);
  const replaced = secretRefs(before).filter(({ key }) => pasted.some((it) => it.key === key));
  const own = secrets?.filter(
    (it) => wasMadeHere(it) && replaced.some((r) => r.secretId === it.id),
  );
  await Promise.all((own ?? []).map(({ id }) => removeIfUnused(id)));
  return deleted(after).map(({ label }) => label);
}

/** Saves, and ends once every view shows the result. */
export function saveAndShow(companyId: string, edits: Edits, trial?: Trial) {
  return saveSettings(companyId, edits, trial).finally(refreshAll);
}
