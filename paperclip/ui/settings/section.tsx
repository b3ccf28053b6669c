/** One feature's settings, with those that few need folded away. */

import { useEffect, useRef } from "react";
import type { ReactNode } from "react";
import type { FormField } from "../api/FormField.ts";
import type { FormSection } from "../api/FormSection.ts";
import { Section } from "../kit/layout.tsx";
import { Connect, MakeTheApp, SendTest } from "./connect-slack.tsx";
import { TestWebhook, WhereToFindTheAddress } from "./connect-webhook.tsx";
import { useDraft } from "./draft.ts";
import { Field } from "./field.tsx";

const BELOW: Record<string, ReactNode> = {
  "slack.botToken": <Connect />,
  "slack.alertChannel": <SendTest />,
  "alerts.webhookFormat": <TestWebhook />,
};

function Fields({ fields }: { fields: FormField[] }) {
  return fields.map((field) => (
    <Field key={field.key} field={field}>
      {BELOW[field.key]}
    </Field>
  ));
}

export function SettingsSection({ section }: { section: FormSection }) {
  const advanced = section.fields.filter(({ isAdvanced }) => isAdvanced);
  const card = (
    <div className="kiki-list">
      {section.key === "slack" && <MakeTheApp />}
      {section.key === "alerts" && <WhereToFindTheAddress />}
      <Fields fields={section.fields.filter(({ isAdvanced }) => !isAdvanced)} />
      {advanced.length > 0 && <Folded fields={advanced} />}
    </div>
  );
  if (section.description === null) return card;
  return (
    <Section title={section.title} hint={section.description}>
      {card}
    </Section>
  );
}

/** It opens for a mistake, and stays open once that is fixed. */
function Folded({ fields }: { fields: FormField[] }) {
  const details = useRef<HTMLDetailsElement>(null);
  const hasMistake = useDraft().mistakes.some((it) => fields.some(({ key }) => key === it.field));
  useEffect(() => {
    if (hasMistake && details.current) details.current.open = true;
  }, [hasMistake]);
  return (
    <details ref={details} className="kiki-more">
      <summary>More settings</summary>
      <Fields fields={fields} />
    </details>
  );
}
