/** What a person wants to know first in the morning. */

import { Section } from "../kit/layout.tsx";

export function LastDay({ lines }: { lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <div className="kiki-card">
      <Section title="The last day">
        <div>
          {lines.map((line) => (
            <p key={line}>
              <bdi>{line}</bdi>
            </p>
          ))}
        </div>
      </Section>
    </div>
  );
}
