/** The Stalls view: first what needs a person, then what Kiki handles, then the rest. */

import { MetricCard } from "@paperclipai/plugin-sdk/ui";
import { useState } from "react";
import type { Reaper, Stall, Status } from "../data/status.ts";
import { stalledCount, waitingForYou } from "../data/summary.ts";
import { count, number } from "../format.ts";
import { Empty, Notice, Section } from "../kit/layout.tsx";
import { SettingsLink } from "../kit/links.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { FilterBar, matching, NO_FILTER } from "./filter.tsx";
import { IncidentCard } from "./incident.tsx";
import { Journal } from "./journal.tsx";
import { ExemptionRow, StallRow } from "./stall.tsx";

/** Fewer stalls than this are read faster than they are searched. */
const WORTH_FILTERING = 10;

export function Stalls({ status }: { status: Status }) {
  const { reaper, watched, exempt = [], journal = [] } = status;
  if (reaper?.mode === "off") {
    return (
      <Empty title="Recovery is off" action={<SettingsLink />}>
        Set its mode to observe to see what is stuck, or to act to have Kiki recover it.
      </Empty>
    );
  }
  if (!reaper || watched === undefined) {
    return <Empty title="Kiki could not look for stalls">The checklist says what to mend.</Empty>;
  }
  const wakes = `${number(status.wakesLastHour ?? 0)} of ${number(reaper.wakesPerHour)}`;
  const observes = reaper.mode === "observe";
  return (
    <>
      {observes && status.settingsSaved && (
        <Notice tone="neutral" title="Kiki is only observing">
          <p>It shows what it would do and wakes nobody. Set the mode to act in its settings.</p>
        </Notice>
      )}
      <div className="kiki-metrics">
        <MetricCard label="Open incidents" value={number(waitingForYou(status).incidents)} />
        <MetricCard label="Stalled issues" value={number(stalledCount(status))} />
        <MetricCard label="Issues watched" value={number(watched)} />
        <MetricCard
          label={observes ? "Would-be wakes, last hour" : "Wakes, last hour"}
          value={wakes}
        />
      </div>
      {status.stalls.length > 0 ? (
        <Findings status={status} reaper={reaper} />
      ) : (
        <Empty title="Nothing is stuck">
          Kiki watches {count(watched, "open issue")} of agents. One that stays quiet for{" "}
          {reaper.stallAfter} shows here.
        </Empty>
      )}
      {exempt.length > 0 && (
        <Section title="Exempt" amount={exempt.length} hint="Kiki leaves these alone.">
          <PagedList items={exempt} pageSize={5}>
            {(exemption) => <ExemptionRow key={exemption.issueId} exemption={exemption} />}
          </PagedList>
        </Section>
      )}
      {journal.length > 0 && (
        <Section title={observes ? "What Kiki would have done" : "What Kiki did"}>
          <Journal entries={journal} />
        </Section>
      )}
    </>
  );
}

function Findings({ status, reaper }: { status: Status; reaper: Reaper }) {
  const [filter, setFilter] = useState(NO_FILTER);
  const shown = matching(status.stalls, filter);
  const byIncident = Map.groupBy(shown, ({ incidentId }) => incidentId);
  const incidents = status.incidents.filter(({ id }) => byIncident.has(id));
  const open = incidents.filter(({ state }) => state === "open");
  const dismissed = incidents.filter(({ state }) => state !== "open");
  const others = byIncident.get(null) ?? [];

  const stallSection = (title: string, hint: string, stalls: Stall[]) =>
    stalls.length > 0 && (
      <Section title={title} amount={stalls.length} hint={hint}>
        <PagedList items={stalls} key={JSON.stringify(filter)}>
          {(stall) => <StallRow key={stall.issueId} stall={stall} reaper={reaper} />}
        </PagedList>
      </Section>
    );

  return (
    <>
      {(status.stalls.length >= WORTH_FILTERING || filter !== NO_FILTER) && (
        <FilterBar stalls={status.stalls} filter={filter} onChange={setFilter} />
      )}
      {shown.length === 0 && <Empty title="No stall matches" />}
      {incidents.length > 0 && (
        <Section
          title="Incidents"
          amount={incidents.length}
          hint="These need a person. The one that holds up the most work comes first."
        >
          <div className="kiki-cards">
            <PagedList items={[...open, ...dismissed]} pageSize={10} key={JSON.stringify(filter)}>
              {(incident) => (
                <IncidentCard
                  key={incident.id}
                  incident={incident}
                  held={byIncident.get(incident.id) ?? []}
                  reaper={reaper}
                />
              )}
            </PagedList>
          </div>
        </Section>
      )}
      {stallSection(
        "Stalled",
        "A reminder may still get these moving.",
        others.filter(({ cause }) => cause !== "waiting"),
      )}
      {stallSection(
        "Waiting",
        "These have a reason not to move, so Kiki wakes nobody.",
        others.filter(({ cause }) => cause === "waiting"),
      )}
    </>
  );
}
