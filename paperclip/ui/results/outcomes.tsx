/** How far the period's wakes got, each figure as a share of those sent. */

import type { Totals } from "../api/Totals.ts";
import { count } from "../format.ts";
import { Shares } from "./shares.tsx";
import type { Share } from "./shares.tsx";

/** What comes of a wake is counted only once it has had its time. Until then it is `pending`. */
export function Outcomes({ total, pending }: { total: Totals; pending: number }) {
  if (total.wakes + total.escalations === 0) return null;
  const outcomes: Share[] = [["Sent", "neutral", total.wakes]];
  if (pending > 0) outcomes.push(["Still being followed", "neutral", pending]);
  if (total.wakes > pending) {
    outcomes.push(
      ["Started a run", "info", total.runsStarted],
      ["Got a response", "info", total.responses],
      ["Led to progress", "good", total.progressed],
      ["Wasted", "warning", total.wastedWakes],
    );
  }
  return (
    <div className="kiki-card">
      <h3>What came of the wakes</h3>
      <Shares shares={outcomes} />
      <p className="kiki-muted">
        A wake is wasted if neither a response nor progress follows in the time that the agent has
        to answer.{pending > 0 && " One that is still being followed counts only as sent."}
        {total.escalations > 0 && ` Kiki escalated ${count(total.escalations, "stall")}.`}
      </p>
    </div>
  );
}
