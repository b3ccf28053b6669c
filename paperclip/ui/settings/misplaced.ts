/** Tokens in fields that are no secret. The page shows none that is saved, and sends none anywhere. */

import schema from "../../settings.schema.json" with { type: "json" };
import { FIELDS, isGroup, valueAt } from "./values.ts";
import type { Values } from "./values.ts";

const HARMLESS = new RegExp(schema.definitions.withoutTokens.pattern, "u");

/** The component refuses it as it would the real one. */
const STAND_IN = "xoxb-hidden";

function replaced(value: unknown, key: string, by: string | undefined): unknown {
  if (typeof value === "string") {
    const isOwn = FIELDS.some((field) => field.key === key && field.control === "secret");
    return isOwn || HARMLESS.test(value) ? value : by;
  }
  if (Array.isArray(value)) {
    return value.map((it) => replaced(it, `${key}.`, by)).filter((it) => it !== undefined);
  }
  if (!isGroup(value)) return value;
  const members = Object.entries(value).filter(([name]) => HARMLESS.test(name));
  const below = (name: string) => (key === "" ? name : `${key}.${name}`);
  return Object.fromEntries(members.map(([name, it]) => [name, replaced(it, below(name), by)]));
}

export const withoutMisplaced = (values: Values) => replaced(values, "", undefined) as Values;

export const withStandIns = (values: Values) => replaced(values, "", STAND_IN) as Values;

/** The labels of the settings that hold one. */
export function misplacedIn(values: Values): string[] {
  const clean = withoutMisplaced(values);
  const differ = (one: unknown, other: unknown) => JSON.stringify(one) !== JSON.stringify(other);
  if (!differ(values, clean)) return [];
  const fields = FIELDS.filter(({ key }) => differ(valueAt(values, key), valueAt(clean, key)));
  return fields.length > 0
    ? fields.map(({ label }) => label)
    : ["a setting that Kiki does not know"];
}
