/** The Results view: what Kiki's wakes and people's fixes achieved and cost, by day. */

import { MetricCard } from "@paperclipai/plugin-sdk/ui";
import type { Day } from "../api/Day.ts";
import type { Results as Figured } from "../api/Results.ts";
import type { Summary } from "../api/Summary.ts";
import { useAddress } from "../data/address.ts";
import { OFTEN, useRoute } from "../data/resource.ts";
import { number, span } from "../format.ts";
import { Fixes } from "../incidents/progress.tsx";
import { Button } from "../kit/button.tsx";
import { Await, Empty, Section } from "../kit/layout.tsx";
import { BarChart } from "./bar-chart.tsx";
import { CostCharts, CostNote } from "./cost.tsx";
import { Outcomes } from "./outcomes.tsx";
import { lastDays, meanRecoverySeconds, sum } from "./period.ts";
import { Rankings } from "./rankings.tsx";

const PERIODS = [7, 30, 90];

export function Results({ summary }: { summary: Summary }) {
  return (
    <Await loaded={useRoute<Figured>("/results", OFTEN)}>
      {(results) => <Period results={results} summary={summary} />}
    </Await>
  );
}

function Period({ results, summary: { mode, now } }: { results: Figured; summary: Summary }) {
  const address = useAddress();
  const length = PERIODS.find((days) => String(days) === address.get("days")) ?? 7;
  if (results.days.length + results.mends.length === 0) {
    return (
      <Empty title="No results yet">
        {mode === "act"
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
          onClick={() => address.change({ days: String(days) })}
        >
          {days} days
        </Button>
      ))}
    </div>
  );
  const days = lastDays(results.days, length, now);
  return (
    <>
      <Section title={`The last ${length} days`} hint="Days are in UTC." action={periods}>
        <Figures days={days} pending={results.pendingWakes} />
        <Rankings days={days} agentNames={results.agentNames} />
      </Section>
      <Fixes title="Latest fixes" mends={results.mends} />
    </>
  );
}

function Figures({ days, pending }: { days: Day[]; pending: number }) {
  const total = sum(days);
  const [judged, fixes] = [total.wakes - pending, total.mends + total.failedMends];
  const metrics = {
    Recoveries: number(total.recoveries),
    "Mean time to recover": total.recoveries > 0 && span(meanRecoverySeconds(total)),
    "Fixes that worked": fixes > 0 && `${number(total.mends)} of ${number(fixes)}`,
    "Wasted wakes": judged > 0 && `${number(total.wastedWakes)} of ${number(judged)}`,
    "Runs that Kiki started": total.runs > 0 && number(total.runs),
    "Time of those runs": total.runSeconds > 0 && span(total.runSeconds),
  };
  return (
    <>
      <div className="kiki-metrics" data-columns="3">
        {Object.entries(metrics).map(
          ([label, value]) => value && <MetricCard key={label} label={label} value={value} />,
        )}
      </div>
      <CostNote total={total} />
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
          title="Fixes"
          days={days}
          series={[
            { name: "Worked", tone: "good", of: (day) => day.mends },
            { name: "Failed", tone: "warning", of: (day) => day.failedMends },
          ]}
        />
        <CostCharts days={days} />
      </div>
      <Outcomes total={total} pending={pending} />
    </>
  );
}
