/** The controls that need nothing but their value. */

import type { FormField } from "../api/FormField.ts";

export interface ControlProps {
  field: FormField;
  value: unknown;
  /** `undefined` gives the setting its default. */
  set: (value: unknown) => void;
  /** Ties the control to its label, its sentence and its mistake. */
  aria: { id: string; "aria-describedby": string; "aria-invalid": boolean };
}

export interface Choice {
  id: string;
  name: string;
}

export function asText(value: unknown): string {
  if (Array.isArray(value)) return value.map(asText).join(", ");
  return typeof value === "string" ? value : value === undefined ? "" : JSON.stringify(value);
}

const unlessBlank = (text: string) => (text === "" ? undefined : text);

export function Toggle({ field, value, set, aria }: ControlProps) {
  const isOn = value === undefined ? field.default === "true" : value === true;
  return (
    <input {...aria} type="checkbox" checked={isOn} onChange={(it) => set(it.target.checked)} />
  );
}

export function Text({ field, value, set, aria, list }: ControlProps & { list?: string }) {
  return (
    <input
      {...aria}
      list={list}
      autoComplete="off"
      spellCheck={false}
      value={asText(value)}
      placeholder={field.default ?? undefined}
      onChange={(it) => set(unlessBlank(it.target.value))}
    />
  );
}

/** Anything but digits is passed on as typed, for the component to object to. */
export function Count(props: ControlProps) {
  const set = (typed: unknown) =>
    props.set(/^\s*\d{1,15}\s*$/.test(asText(typed)) ? Number(typed) : typed);
  return <Text {...props} set={set} />;
}

export function Lines({ value, set, aria }: ControlProps) {
  return (
    <textarea
      {...aria}
      rows={4}
      spellCheck={false}
      value={asText(value)}
      onChange={(it) => set(unlessBlank(it.target.value))}
    />
  );
}

export function TimeZone(props: ControlProps) {
  const list = `${props.aria.id}-zones`;
  return (
    <>
      <Text {...props} list={list} />
      <datalist id={list}>
        {Intl.supportedValuesOf("timeZone").map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}

export function OneOf(props: ControlProps) {
  const { choices, default: fallback } = props.field;
  const value = props.value === undefined || props.value === "" ? fallback : props.value;
  return <Select {...props} value={value} choices={choices.map((id) => ({ id, name: id }))} />;
}

/** A value that is not among the choices, such as a name given through the API, is shown as it is. */
export function Select(props: ControlProps & { choices: Choice[]; none?: string }) {
  const { choices, none, set, aria } = props;
  const value = asText(props.value);
  const isListed = value === "" || choices.some(({ id }) => id === value);
  return (
    <select {...aria} value={value} onChange={(it) => set(unlessBlank(it.target.value))}>
      {none !== undefined && <option value="">{none}</option>}
      {!isListed && <option value={value}>{value}</option>}
      <Options choices={choices} />
    </select>
  );
}

export function Options({ choices }: { choices: Choice[] }) {
  return choices.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));
}
