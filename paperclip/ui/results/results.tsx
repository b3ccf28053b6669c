/** The Results view: what Kiki's wakes achieved and cost, by day. */

import { MetricCard } from "@paperclipai/plugin-sdk/ui";
import { useState } from "react";
import type { Day, Status } from "../data/status.ts";
import { dollars, number, span } from "../format.ts";
import { Button } from "../kit/button.tsx";
import { Empty, Section } from "../kit/layout.tsx";
import { BarChart } from "./bar-chart.tsx";
import { Outcomes } from "./outcomes.tsx";
import { lastDays, meanRecoverySeconds, sum } from "./period.ts";

const PERIODS = [7, 30, 90];

export function Results({ status: { results, reaper, now } }: { status: Status }) {
  const [length, setLength] = useState(7);
  if (!results) {
    return <Empty title="Kiki could not read its results">The checklist says what to mend.</Empty>;
  }
  if (results.days.length === 0) {
    return (
      <Empty title="No results yet">
        {reaper?.mode === "act"
          ? "They start with the first stall that Kiki finds."
          : "Kiki counts results only while its mode is act."}
      </Empty>
    );
  }
  const periods = (
    <div className="kiki-actions" role="group" aria-label="Period">
      {PERIODS.map((days) => (
        <Button
          key={days}
          look="quiet"
          aria-pressed={days === length}
          onClick={() => setLength(days)}
        >
          {days} days
        </Button>
      ))}
    </div>
  );
  return (
    <Section title={`The last ${length} days`} hint="Days are in UTC." action={periods}>
      <Figures days={lastDays(results.days, length, now)} />
    </Section>
  );
}

function Figures({ days }: { days: Day[] }) {
  const total = sum(days);
  const recoveryTime = total.recoveries > 0 ? span(meanRecoverySeconds(total)) : "–";
  const wasted = `${number(total.wastedWakes)} of ${number(total.wakes)}`;
  return (
    <>
      <div className="kiki-metrics">
        <MetricCard label="Recoveries" value={number(total.recoveries)} />
        <MetricCard label="Mean time to recover" value={recoveryTime} />
        <MetricCard label="Wasted wakes" value={wasted} />
        <MetricCard label="Cost of wakes" value={dollars(total.costCents)} />
      </div>
      <div className="kiki-grid">
        <BarChart
          title="Stalls and recoveries"
          days={days}
          series={[
            { name: "Stalls", tone: "neutral", of: (day) => day.stalls },
            { name: "Recoveries", tone: "good", of: (day) => day.recoveries },
          ]}
        />
        <BarChart
          title="Mean time to recover"
          days={days}
          series={[{ name: "Mean", tone: "info", of: meanRecoverySeconds }]}
          format={span}
        />
        <BarChart
          title="Wakes"
          days={days}
          series={[
            { name: "Sent", tone: "neutral", of: (day) => day.wakes },
            { name: "Wasted", tone: "warning", of: (day) => day.wastedWakes },
          ]}
        />
        <BarChart
          title="Cost of wakes"
          days={days}
          series={[{ name: "Cost", tone: "info", of: (day) => day.costCents }]}
          format={dollars}
        />
      </div>
      <Outcomes total={total} />
    </>
  );
}
