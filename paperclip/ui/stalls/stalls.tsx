/** The Stalls view: the company's figures and findings, or the one incident that a link names. */

import { MetricCard } from "@paperclipai/plugin-sdk/ui";
import type { ExemptIssue } from "../api/ExemptIssue.ts";
import type { HeldBack } from "../api/HeldBack.ts";
import type { Results } from "../api/Results.ts";
import type { Summary } from "../api/Summary.ts";
import { useAddress } from "../data/address.ts";
import { usePages } from "../data/pages.ts";
import { OFTEN, useRoute } from "../data/resource.ts";
import { useViewer } from "../data/viewer.ts";
import { count, number } from "../format.ts";
import { LinkedIncident } from "../incidents/linked.tsx";
import { BrakesLeftOn } from "../incidents/progress.tsx";
import { Await, Empty, Notice, Section } from "../kit/layout.tsx";
import { ChangeInSettings } from "../kit/links.tsx";
import { RouteList } from "../kit/paged-list.tsx";
import { Due } from "../kit/time.tsx";
import { StartActing } from "../start/act.tsx";
import { Findings } from "./findings.tsx";
import { Journal } from "./journal.tsx";
import { LastDay } from "./last-day.tsx";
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
      <>
        <BrakesLeftOn mends={mends} />
        <Empty title="Recovery is off" action={<ChangeInSettings />}>
          In the mode observe, Kiki shows what is stuck. In act, it also recovers it.
        </Empty>
      </>
    );
  }
  const observes = reaper.mode === "observe";
  if (linked) {
    return (
      <>
        {observes && <StartActing />}
        <LinkedIncident key={linked} id={linked} mends={mends} reaper={reaper} />
      </>
    );
  }
  const done = journal.filter(({ observed }) => !observed);
  const notDone = journal.filter(({ observed }) => observed);
  return (
    <>
      {observes && <BrakesLeftOn mends={mends} />}
      {observes && <StartActing />}
      <LastDay lines={summary.lastDay} />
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
      {(done.length > 0 || results.error !== undefined) && (
        <Section title="What Kiki did">
          <Await loaded={results}>{() => <Journal entries={done} />}</Await>
        </Section>
      )}
      {notDone.length > 0 && (
        <Section title="What Kiki would have done" hint="It only observed, and did none of this.">
          <Journal entries={notDone} />
        </Section>
      )}
    </>
  );
}

function Budget({ heldBack, observes }: { heldBack: HeldBack; observes: boolean }) {
  const [{ issues, nextAt, lastAt }, { maySaveSettings }] = [heldBack, useViewer()];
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
        To go faster, {maySaveSettings ? "allow" : "an instance admin can allow"} more wakes in the
        settings.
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
