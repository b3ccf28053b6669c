/** What wakes cost. Runs are known; Paperclip's tokens and dollars are too few, and its 0 is unknown. */

import type { Day } from "../api/Day.ts";
import type { Totals } from "../api/Totals.ts";
import { compact, dollars } from "../format.ts";
import { BarChart } from "./bar-chart.tsx";

export function CostNote({ total: { tokens, costCents } }: { total: Totals }) {
  const known = [costCents > 0 && dollars(costCents), tokens > 0 && `${compact(tokens)} tokens`];
  const amounts = known.filter(Boolean).join(" and ");
  if (!amounts) return null;
  return (
    <p className="kiki-muted">
      The runs that Kiki started used at least {amounts}. Paperclip records only part of what runs
      use.
    </p>
  );
}

const ifKnown = (format: (amount: number) => string) => (amount: number) =>
  amount > 0 ? format(amount) : "not recorded";

export function CostCharts({ days }: { days: Day[] }) {
  return (
    <>
      <BarChart
        title="Runs that Kiki started"
        days={days}
        series={[{ name: "Runs", tone: "info", of: (day) => day.runs }]}
      />
      <BarChart
        title="Their tokens, at least"
        days={days}
        series={[{ name: "Tokens", tone: "info", of: (day) => day.tokens }]}
        format={ifKnown(compact)}
      />
      <BarChart
        title="Their cost, at least"
        days={days}
        series={[{ name: "Dollars", tone: "info", of: (day) => day.costCents }]}
        format={ifKnown(dollars)}
      />
    </>
  );
}
