/** Each feature as off, working or broken, with what its settings resolved to or what to fix. */

import type { Check } from "../api/Check.ts";
import type { Health } from "../api/Health.ts";
import { useCompanyId } from "../data/resource.ts";
import { Badge } from "../kit/badge.tsx";
import { Button, IfMayAct } from "../kit/button.tsx";
import { Await, Section } from "../kit/layout.tsx";
import { TaskError, useTask } from "../settings/task.tsx";
import { checkAgain, TONES, useChecklist } from "./checks.ts";
import { WhoCanFix } from "./problems.tsx";

const FEATURES: Record<Check["feature"], [title: string, hint: string]> = {
  settings: ["Settings", "They belong to this company."],
  recovery: ["Recovery", "Finds issues that have gone quiet, and wakes their agents."],
  slack: ["Slack", "Carries incidents and proposals. This page works without it."],
  webhook: ["Webhook", "Carries incidents to Discord, Telegram, ntfy or an address of your own."],
  proposals: ["Proposals", "A PO agent proposes maintenance, and a person decides."],
  signals: ["Signals", "Reads Slack history into the company's profile."],
  guidance: ["Guidance", "Writes the profile and approved rules into agents' instructions."],
};

const STATES: Record<Health, string> = {
  off: "Off",
  working: "Working",
  warning: "Warning",
  broken: "Broken",
};

function verdict(problems: number, isComplete: boolean) {
  if (problems > 0) return `${problems} to look at.`;
  return isComplete ? "Nothing needs fixing." : "Kiki is still checking Slack.";
}

export function Checklist() {
  const [companyId, { run, busy, error }] = [useCompanyId(), useTask()];
  return (
    <Await loaded={useChecklist()}>
      {({ checks, problems, isComplete }) => (
        <>
          <div className="kiki-verdict">
            <p role="status">{verdict(problems.length, isComplete)}</p>
            <IfMayAct>
              <Button busy={busy} onClick={() => run(() => checkAgain(companyId))}>
                Check again
              </Button>
            </IfMayAct>
          </div>
          {problems.length > 0 && <WhoCanFix />}
          <TaskError error={error} />
          <Features checks={checks} />
        </>
      )}
    </Await>
  );
}

function Features({ checks: all }: { checks: Check[] }) {
  return Object.entries(FEATURES).map(([feature, [title, hint]]) => {
    const checks = all.filter((check) => check.feature === feature);
    return (
      checks.length > 0 && (
        <Section key={feature} title={title} hint={hint}>
          <div className="kiki-list">
            <ul>
              {checks.map(({ name, state, detail }, index) => (
                <li key={index} className="kiki-check">
                  <Badge tone={TONES[state]}>{STATES[state]}</Badge>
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
