/** One setting: its label, its sentence, its control, and what is wrong with its value. */

import type { ComponentType, ReactNode } from "react";
import type { Control } from "../api/Control.ts";
import type { FormField } from "../api/FormField.ts";
import { TONES } from "../checklist/checks.ts";
import { sentence } from "../format.ts";
import type { Tone } from "../kit/badge.tsx";
import { useDraft } from "./draft.ts";
import type { Draft } from "./draft.ts";
import { FallbacksPicker } from "./fallbacks.tsx";
import { Count, Lines, OneOf, Text, TimeZone, Toggle } from "./inputs.tsx";
import type { ControlProps } from "./inputs.tsx";
import { AgentPicker, ProjectPicker, SecretPicker } from "./pickers.tsx";
import { ChannelPicker, ChannelsPicker, PeoplePicker } from "./slack-pickers.tsx";

const CONTROLS: Record<Control, ComponentType<ControlProps>> = {
  toggle: Toggle,
  choice: OneOf,
  count: Count,
  text: Text,
  lines: Lines,
  "time-zone": TimeZone,
  secret: SecretPicker,
  agent: AgentPicker,
  project: ProjectPicker,
  channel: ChannelPicker,
  channels: ChannelsPicker,
  people: PeoplePicker,
  fallbacks: FallbacksPicker,
};

export const idOf = (key: string) => `kiki-setting-${key}`;

/** What the component says against the value, or else what came of using it. */
function remarkOn(field: FormField, draft: Draft): { tone: Tone; text: string } | undefined {
  const mistake = draft.mistakes.find((each) => each.field === field.key);
  const warning = draft.warnings.find((each) => each.field === field.key);
  const check = draft.checkOf(field);
  if (mistake) return { tone: "bad", text: sentence(mistake.reason) };
  if (warning) return { tone: "warning", text: sentence(warning.reason) };
  if (!check) return undefined;
  // A picker already shows what it resolved to. A secret shows nothing.
  if (check.state === "working" && field.control !== "secret") return undefined;
  // An empty field already shows that nothing is set.
  if (check.state === "off" && draft.get(field.key) === undefined) return undefined;
  return { tone: TONES[check.state], text: check.detail };
}

/** `note` goes below the sentence, and `children` below the control. */
export function Field(props: { field: FormField; note?: string; children?: ReactNode }) {
  const { field, note, children } = props;
  const draft = useDraft();
  const [id, Input] = [idOf(field.key), CONTROLS[field.control]];
  const isInvalid = draft.mistakes.some((each) => each.field === field.key);
  const remark = remarkOn(field, draft);
  return (
    <div className="kiki-field" data-control={field.control}>
      <div>
        <label htmlFor={id}>{field.label}</label>
        <p className="kiki-muted" id={`${id}-about`}>
          {field.description}
        </p>
        {note && <p>{note}</p>}
      </div>
      <fieldset disabled={draft.isReadOnly}>
        <Input
          field={field}
          value={draft.get(field.key)}
          set={(value) => draft.set(field.key, value)}
          aria={{ id, "aria-describedby": `${id}-remark ${id}-about`, "aria-invalid": isInvalid }}
        />
        <p className="kiki-remark" id={`${id}-remark`} data-tone={remark?.tone} aria-live="polite">
          {remark?.text}
        </p>
        {children}
      </fieldset>
    </div>
  );
}
