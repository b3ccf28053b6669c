/** The company's secrets in Paperclip, as far as saving the settings makes and removes them. */

import { request } from "../data/request.ts";
import { edited, plainSecrets } from "./values.ts";
import type { Values } from "./values.ts";

export interface Secret {
  id: string;
  name: string;
}

const OWN = "Kiki's ";

const listUrl = (companyId: string) => `/api/companies/${companyId}/secrets`;

export const listSecrets = (companyId: string) => request<Secret[]>(listUrl(companyId));

export const wasMadeHere = ({ name }: Secret) => name.startsWith(OWN);

/**
 * Puts the text of each secret field into a new secret, and runs `work` on the settings with
 * references in its place. If that fails, the new secrets are removed again.
 */
export async function withNewSecrets(
  companyId: string,
  values: Values,
  work: (values: Values) => Promise<void>,
) {
  const made: string[] = [];
  async function reference(label: string, value: string) {
    // Names must be unique, and the secret that is being replaced may serve something else too.
    const name = `${OWN}${label.toLowerCase()}, ${new Date().toISOString()}`;
    const { id } = await request<Secret>(listUrl(companyId), { name, value });
    made.push(id);
    return { type: "secret_ref", secretId: id };
  }
  try {
    for (const { key, label, text } of plainSecrets(values)) {
      values = edited(values, { [key]: text === "" ? undefined : await reference(label, text) });
    }
    await work(values);
  } catch (failure) {
    await Promise.all(made.map(removeIfUnused));
    throw failure;
  }
}

/** A save whose answer was lost may have put it to use. Failing to tidy up fails nothing else. */
export async function removeIfUnused(id: string) {
  const url = `/api/secrets/${id}`;
  await request<{ bindings: unknown[] }>(`${url}/usage`)
    .then(({ bindings }) => bindings.length === 0 && request(url, undefined, "DELETE"))
    .catch(() => undefined);
}
