/** A company's settings as Paperclip stores them, read and changed by dotted key. */

import form from "../../settings.form.json" with { type: "json" };
import type { FormField } from "../api/FormField.ts";
import type { FormSection } from "../api/FormSection.ts";
import type { Invalid } from "../api/Invalid.ts";

export type Values = Record<string, unknown>;

/** By dotted key. `undefined` removes a setting, which then takes its default. */
export type Edits = Record<string, unknown>;

export interface SecretRef {
  type: "secret_ref";
  secretId: string;
}

export const SECTIONS = form as FormSection[];
export const FIELDS = SECTIONS.flatMap(({ fields }) => fields);

/** A mistake in an entry of a list is named below the list's key. */
export const isAbout = (mistake: Invalid, { key }: FormField) =>
  `${mistake.field}.`.startsWith(`${key}.`);

export const isGroup = (value: unknown): value is Values =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isSecretRef = (value: unknown): value is SecretRef =>
  isGroup(value) && value.type === "secret_ref";

export function valueAt(values: Values, key: string): unknown {
  const inside = (group: unknown, name: string) => (isGroup(group) ? group[name] : undefined);
  return key.split(".").reduce(inside, values) ?? undefined;
}

/** Every key that `edits` does not name stays as it is. */
export function edited(values: Values, edits: Edits): Values {
  const edit = (all: Values, [key, value]: [string, unknown]) => withValue(all, key, value);
  return Object.entries(edits).reduce(edit, values);
}

function withValue(group: Values, key: string, value: unknown): Values {
  const [name = "", ...rest] = key.split(".");
  if (rest.length === 0) return { ...group, [name]: value };
  const inner = isGroup(group[name]) ? group[name] : {};
  return { ...group, [name]: withValue(inner, rest.join("."), value) };
}

/** The secret fields that hold their text itself: just pasted, or saved that way. */
export function plainSecrets(values: Values) {
  return FIELDS.flatMap((field) => {
    const text = valueAt(values, field.key);
    return field.control === "secret" && typeof text === "string" && text !== ""
      ? [{ ...field, text: text.trim() }]
      : [];
  });
}

/** The secret fields that refer to one of Paperclip's secrets. */
export function secretRefs(values: Values) {
  return FIELDS.flatMap((field) => {
    const value = valueAt(values, field.key);
    return isSecretRef(value) ? [{ ...field, secretId: value.secretId }] : [];
  });
}
