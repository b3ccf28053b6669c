/** The fixes that Kiki may start by itself, each with the stalls that it fits today. */

import type { Choice } from "../api/Choice.ts";
import { count } from "../format.ts";
import { Section } from "../kit/layout.tsx";
import { Field } from "../settings/field.tsx";
import { FIELDS } from "../settings/values.ts";

/** It needs a `DraftContext` around it. */
export function Choices({ choices }: { choices: Choice[] }) {
  return (
    <Section title="What Kiki may fix by itself" hint="Without these, each waits for a press.">
      <div className="kiki-list">
        {choices.map((choice) => {
          const field = FIELDS.find(({ key }) => key === choice.setting);
          return field && <Field key={field.key} field={field} note={today(choice)} />;
        })}
      </div>
    </Section>
  );
}

function today({ issueCount, issues }: Choice) {
  if (issueCount === 0) return "It fits none of today's stalls.";
  const more = issueCount > issues.length ? [`${issueCount - issues.length} more`] : [];
  const names = [...issues.map(({ identifier }) => identifier), ...more];
  return `Today it would take up ${count(issueCount, "issue")}: ${new Intl.ListFormat("en").format(names)}.`;
}
