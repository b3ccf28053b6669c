/** How far the period's wakes got, each figure as a share of those sent. */

import { KeyValueList } from "@paperclipai/plugin-sdk/ui";
import type { Totals } from "../data/status.ts";
import { count, number } from "../format.ts";
import type { Tone } from "../kit/badge.tsx";

export function Outcomes({ total }: { total: Totals }) {
  const outcomes: [string, Tone, number][] = [
    ["Sent", "neutral", total.wakes],
    ["Started a run", "info", total.runsStarted],
    ["Got a response", "info", total.responses],
    ["Led to progress", "good", total.progressed],
    ["Wasted", "warning", total.wastedWakes],
  ];
  // A wake that was sent just before the period is judged within it.
  const most = Math.max(1, ...outcomes.map(([, , amount]) => amount));
  const pairs = outcomes.map(([label, tone, amount]) => ({
    label,
    value: (
      <div className="kiki-share" data-tone={tone}>
        {amount > 0 && <span style={{ width: `${(85 * amount) / most}%` }} />}
        {number(amount)}
      </div>
    ),
  }));
  return (
    <div className="kiki-card">
      <h3>What came of the wakes</h3>
      <KeyValueList pairs={pairs} />
      <p className="kiki-muted">
        A wake is wasted if neither a response nor progress follows in the time that the agent has
        to answer. Kiki escalated {count(total.escalations, "stall")}.
      </p>
    </div>
  );
}
