/** How far the period's wakes got, each figure as a share of those sent. */

import type { Totals } from "../api/Totals.ts";
import { count } from "../format.ts";
import { Shares } from "./shares.tsx";
import type { Share } from "./shares.tsx";

export function Outcomes({ total }: { total: Totals }) {
  const outcomes: Share[] = [
    ["Sent", "neutral", total.wakes],
    ["Started a run", "info", total.runsStarted],
    ["Got a response", "info", total.responses],
    ["Led to progress", "good", total.progressed],
    ["Wasted", "warning", total.wastedWakes],
  ];
  return (
    <div className="kiki-card">
      <h3>What came of the wakes</h3>
      <Shares shares={outcomes} />
      <p className="kiki-muted">
        A wake is wasted if neither a response nor progress follows in the time that the agent has
        to answer. Kiki escalated {count(total.escalations, "stall")}.
      </p>
    </div>
  );
}
