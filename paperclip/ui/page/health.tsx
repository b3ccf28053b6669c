/** Whether Kiki itself works, at a glance. */

import type { Mode, Status } from "../data/status.ts";
import { health } from "../data/summary.ts";
import { Badge } from "../kit/badge.tsx";
import { Ago, Now } from "../kit/time.tsx";

const MODES: Record<Mode, string> = {
  off: "Recovery is off",
  observe: "Observing only",
  act: "Recovering stalls",
};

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
