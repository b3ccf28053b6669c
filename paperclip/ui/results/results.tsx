/** The Results view: what Kiki's wakes and people's fixes achieved and cost, by day. */

import { MetricCard } from "@paperclipai/plugin-sdk/ui";
import type { Day } from "../api/Day.ts";
import type { Results as Figured } from "../api/Results.ts";
import type { Summary } from "../api/Summary.ts";
import { useAddress } from "../data/address.ts";
import { OFTEN, useRoute } from "../data/resource.ts";
import { compact, dollars, number, span } from "../format.ts";
import { Fixes } from "../incidents/progress.tsx";
import { Button } from "../kit/button.tsx";
import { Await, Empty, Section } from "../kit/layout.tsx";
import { BarChart } from "./bar-chart.tsx";
import { Outcomes } from "./outcomes.tsx";
import { lastDays, meanRecoverySeconds, sum } from "./period.ts";
import { Tokens } from "./tokens.tsx";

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
        <Figures days={days} />
        <Tokens days={days} agentNames={results.agentNames} />
      </Section>
      <Fixes title="Latest fixes" mends={results.mends} />
    </>
  );
}

function Figures({ days }: { days: Day[] }) {
  const total = sum(days);
  const recoveryTime = total.recoveries > 0 ? span(meanRecoverySeconds(total)) : "–";
  const wasted = `${number(total.wastedWakes)} of ${number(total.wakes)}`;
  const fixed = `${number(total.mends)} of ${number(total.mends + total.failedMends)}`;
  return (
    <>
      <div className="kiki-metrics" data-columns="3">
        <MetricCard label="Recoveries" value={number(total.recoveries)} />
        <MetricCard label="Mean time to recover" value={recoveryTime} />
        <MetricCard label="Fixes that worked" value={fixed} />
        <MetricCard label="Wasted wakes" value={wasted} />
        <MetricCard label="Tokens of wakes" value={compact(total.tokens)} />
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
          title="Fixes"
          days={days}
          series={[
            { name: "Worked", tone: "good", of: (day) => day.mends },
            { name: "Failed", tone: "warning", of: (day) => day.failedMends },
          ]}
        />
        <BarChart
          title="Tokens of wakes"
          days={days}
          series={[{ name: "Tokens", tone: "info", of: (day) => day.tokens }]}
          format={compact}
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
