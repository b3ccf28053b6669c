/** Whether Kiki itself works, at a glance. */

import type { Mode, Status } from "../data/status.ts";
import { health } from "../data/summary.ts";
import { Badge } from "../kit/badge.tsx";
import { Notice } from "../kit/layout.tsx";
import { Link, SettingsLink } from "../kit/links.tsx";
import { Ago, Now } from "../kit/time.tsx";

const MODES: Record<Mode, string> = {
  off: "Recovery is off",
  observe: "Observing only",
  act: "Recovering stalls",
};
const PROBLEMS_SHOWN = 2;

export function Pulse({ status, isStale }: { status: Status; isStale: boolean }) {
  const { settingsSaved, reaper, lastSweepAt } = status;
  const { tone, label } = health(status);
  if (isStale) return <Badge tone="neutral">Unknown</Badge>;
  return (
    <Now value={status.now}>
      <Badge tone={tone}>{label}</Badge>
      {settingsSaved && reaper && (
        <p className="kiki-facts">
          <span>{MODES[reaper.mode]}</span>
          {reaper.mode !== "off" && (
            <span>
              {lastSweepAt ? (
                <>
                  Swept <Ago at={lastSweepAt} />
                </>
              ) : (
                "No sweep yet"
              )}
            </span>
          )}
        </p>
      )}
    </Now>
  );
}

export function FirstRun() {
  return (
    <Notice
      tone="info"
      title="Save Kiki's settings once to start it"
      action={<SettingsLink look="primary" />}
    >
      <p>
        Paperclip runs no job for a company until you press Save Configuration, at the foot of the
        form. The defaults only observe: Kiki shows what is stuck and what it would do, and changes
        nothing.
      </p>
    </Notice>
  );
}

export function Problems({ status }: { status: Status }) {
  if (status.problems.length === 0) return null;
  const broken = status.checks.filter(({ state }) => state === "broken");
  const problems = [...new Set([...broken.map(({ detail }) => detail), ...status.problems])];
  const { tone } = health(status);
  return (
    <Notice
      tone={tone}
      title={tone === "bad" ? "Part of Kiki is not working" : "Kiki works, with a warning"}
      action={
        <Link to="/kiki/checklist" className="kiki-button" data-look="outline">
          See the checklist
        </Link>
      }
    >
      {problems.slice(0, PROBLEMS_SHOWN).map((problem) => (
        <p key={problem}>{problem}</p>
      ))}
      {problems.length > PROBLEMS_SHOWN && <p>And {problems.length - PROBLEMS_SHOWN} more.</p>}
    </Notice>
  );
}
