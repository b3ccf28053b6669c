/** Each feature as off, working or broken, with what its settings resolved to or what to mend. */

import type { Check, Health, Status } from "../data/status.ts";
import { Badge } from "../kit/badge.tsx";
import type { Tone } from "../kit/badge.tsx";
import { Section } from "../kit/layout.tsx";

const FEATURES: Record<Check["feature"], [title: string, hint: string]> = {
  settings: ["Settings", "They belong to this company, and live in Paperclip's form for Kiki."],
  recovery: ["Recovery", "Finds issues that have gone quiet, and wakes their agents."],
  slack: ["Slack", "Carries incidents and proposals. This page works without it."],
  proposals: ["Proposals", "A PO agent proposes maintenance, and a person decides."],
  signals: ["Signals", "Reads Slack history into the company's profile."],
  guidance: ["Guidance", "Writes the profile and approved conventions into agents' instructions."],
};

const STATES: Record<Health, [Tone, string]> = {
  off: ["neutral", "Off"],
  working: ["good", "Working"],
  warning: ["warning", "Warning"],
  broken: ["bad", "Broken"],
};

export function Checklist({ status }: { status: Status }) {
  return Object.entries(FEATURES).map(([feature, [title, hint]]) => {
    const checks = status.checks.filter((check) => check.feature === feature);
    return (
      checks.length > 0 && (
        <Section key={feature} title={title} hint={hint}>
          <div className="kiki-list">
            <ul>
              {checks.map(({ name, state, detail }, index) => (
                <li key={index} className="kiki-check">
                  <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>
                  <strong>{name}</strong>
                  <p>{detail}</p>
                </li>
              ))}
            </ul>
          </div>
        </Section>
      )
    );
  });
}
