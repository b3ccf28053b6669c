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
  const { settingsSaved, mode, lastSweepAt } = summary;
  const health = useHealth(summary);
  if (isStale || !health) return <Badge tone="neutral">Unknown</Badge>;
  return (
    <Now value={summary.now}>
      <Badge tone={health.tone}>{health.label}</Badge>
      {settingsSaved && mode && (
        <p className="kiki-facts">
          <span>{MODES[mode]}</span>
          {mode !== "off" && (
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
