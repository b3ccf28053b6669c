/** One setting: its label, its sentence, its control, and what is wrong with its value. */

import type { ComponentType, ReactNode } from "react";
import type { Control } from "../api/Control.ts";
import type { FormField } from "../api/FormField.ts";
import { useDraft } from "./draft.ts";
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
};

export const idOf = (key: string) => `kiki-setting-${key}`;

export const sentence = (reason: string) => `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`;

/** `children` go below the control. */
export function Field({ field, children }: { field: FormField; children?: ReactNode }) {
  const draft = useDraft();
  const [id, Input] = [idOf(field.key), CONTROLS[field.control]];
  const mistake = draft.mistakes.find((each) => each.field === field.key);
  const remark = mistake ?? draft.warnings.find((each) => each.field === field.key);
  return (
    <div className="kiki-field" data-control={field.control}>
      <div>
        <label htmlFor={id}>{field.label}</label>
        <p className="kiki-muted" id={`${id}-about`}>
          {field.description}
        </p>
      </div>
      <fieldset disabled={draft.isReadOnly}>
        <Input
          field={field}
          value={draft.get(field.key)}
          set={(value) => draft.set(field.key, value)}
          aria={{ id, "aria-describedby": `${id}-remark ${id}-about`, "aria-invalid": !!mistake }}
        />
        <p
          className="kiki-remark"
          id={`${id}-remark`}
          data-tone={mistake ? "bad" : "warning"}
          aria-live="polite"
        >
          {remark && sentence(remark.reason)}
        </p>
        {children}
      </fieldset>
    </div>
  );
}
