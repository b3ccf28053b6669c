/** The Stalls view: the company's figures and findings, or the one incident that a link names. */

import { MetricCard } from "@paperclipai/plugin-sdk/ui";
import type { ExemptIssue } from "../api/ExemptIssue.ts";
import type { HeldBack } from "../api/HeldBack.ts";
import type { Results } from "../api/Results.ts";
import type { Summary } from "../api/Summary.ts";
import { useAddress } from "../data/address.ts";
import { usePages } from "../data/pages.ts";
import { OFTEN, useRoute } from "../data/resource.ts";
import { count, number } from "../format.ts";
import { LinkedIncident } from "../incidents/linked.tsx";
import { Await, Empty, Notice, Section } from "../kit/layout.tsx";
import { SettingsLink } from "../kit/links.tsx";
import { RouteList } from "../kit/paged-list.tsx";
import { Due } from "../kit/time.tsx";
import { Findings } from "./findings.tsx";
import { Journal } from "./journal.tsx";
import { ExemptionRow } from "./stall.tsx";

export function Stalls({ summary }: { summary: Summary }) {
  const { reaper, heldBack } = summary;
  const linked = useAddress().get("incident");
  const results = useRoute<Results>("/results", OFTEN);
  const { mends = [], journal = [] } = results.data ?? {};
  if (!reaper) {
    return <Empty title="Kiki could not look for stalls">The checklist says what to fix.</Empty>;
  }
  if (reaper.mode === "off") {
    return (
      <Empty title="Recovery is off" action={<SettingsLink />}>
        Set its mode to observe to see what is stuck, or to act to have Kiki recover it.
      </Empty>
    );
  }
  if (linked) return <LinkedIncident key={linked} id={linked} mends={mends} reaper={reaper} />;
  const observes = reaper.mode === "observe";
  return (
    <>
      <div className="kiki-metrics">
        <MetricCard label="Open incidents" value={number(summary.openIncidents)} />
        <MetricCard label="Stalled issues" value={number(summary.stalled)} />
        <MetricCard label="Issues watched" value={number(summary.watched)} />
        <MetricCard
          label={observes ? "Would-be wakes, last hour" : "Wakes, last hour"}
          value={`${number(summary.wakesLastHour)} of ${number(reaper.wakesPerHour)}`}
        />
      </div>
      {heldBack && <Budget heldBack={heldBack} observes={observes} />}
      <Findings summary={summary} reaper={reaper} mends={mends} />
      {summary.exempt > 0 && <Exemptions amount={summary.exempt} />}
      {(journal.length > 0 || results.error !== undefined) && (
        <Section title={observes ? "What Kiki would have done" : "What Kiki did"}>
          <Await loaded={results}>{() => <Journal entries={journal} />}</Await>
        </Section>
      )}
    </>
  );
}

function Budget({ heldBack, observes }: { heldBack: HeldBack; observes: boolean }) {
  const { issues, nextAt, lastAt } = heldBack;
  const title = `The wake budget ${observes ? "would hold" : "holds"} back ${count(issues, "issue")}`;
  return (
    <Notice tone="neutral" title={title}>
      <p>
        {nextAt && (
          <>
            The next turn is <Due at={nextAt} now="in the next sweep" />
            {lastAt && lastAt !== nextAt && (
              <>
                , and the last is <Due at={lastAt} now="in the next sweep" />
              </>
            )}
            .{" "}
          </>
        )}
        To go faster, allow more wakes in the settings.
      </p>
    </Notice>
  );
}

function Exemptions({ amount }: { amount: number }) {
  const pages = usePages<ExemptIssue>("/exemptions", 5);
  return (
    <Section title="Exempt" amount={amount} hint="Kiki leaves these alone.">
      <Await loaded={pages}>
        {() => (
          <RouteList pages={pages}>
            {(exemption) => <ExemptionRow key={exemption.issueId} exemption={exemption} />}
          </RouteList>
        )}
      </Await>
    </Section>
  );
}
