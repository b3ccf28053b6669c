/** Whether Kiki itself works, at a glance. */

import type { Summary } from "../api/Summary.ts";
import { useHealth } from "../data/summary.ts";
import { Badge } from "../kit/badge.tsx";
import { Ago, Now } from "../kit/time.tsx";

const MODES: Record<NonNullable<Summary["mode"]>, string> = {
  off: "Recovery is off",
  observe: "Observing only",
  act: "Recovering stalls",
};

export function Pulse({ summary, isStale }: { summary: Summary; isStale: boolean }) {
  const health = useHealth(summary);
  if (isStale || !health) return <Badge tone="neutral">Unknown</Badge>;
  return (
    <>
      <Badge tone={health.tone}>{health.label}</Badge>
      <ModeAndSweep summary={summary} />
    </>
  );
}

export function ModeAndSweep({ summary }: { summary: Summary }) {
  const { settingsSaved, mode, lastSweepAt, now } = summary;
  if (!settingsSaved || !mode) return null;
  return (
    <p className="kiki-facts">
      <span>{MODES[mode]}</span>
      {mode !== "off" && (
        <span>
          {lastSweepAt ? (
            <Now value={now}>
              Swept <Ago at={lastSweepAt} />
            </Now>
          ) : (
            "No sweep yet"
          )}
        </span>
      )}
    </p>
  );
}
