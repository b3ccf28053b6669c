/** The lists of the Stalls view: first what needs a person, then what Kiki handles, then the rest. */

import type { Incident } from "../api/Incident.ts";
import type { Mend } from "../api/Mend.ts";
import type { Stall } from "../api/Stall.ts";
import type { Summary } from "../api/Summary.ts";
import { usePages } from "../data/pages.ts";
import type { Pages } from "../data/pages.ts";
import { hasLooked } from "../data/summary.ts";
import { count } from "../format.ts";
import { IncidentList } from "../incidents/list.tsx";
import { Fixes } from "../incidents/progress.tsx";
import { Await, Empty, Section } from "../kit/layout.tsx";
import { RouteList } from "../kit/paged-list.tsx";
import { FilterBar, useFilter } from "./filter.tsx";
import { StallRow } from "./stall.tsx";
import type { Reaper } from "./stall.tsx";

const RECENT_MS = 3_600_000;

interface Props {
  summary: Summary;
  reaper: Reaper;
  mends: Mend[];
}

export function Findings({ summary, reaper, mends }: Props) {
  const filter = useFilter();
  const alone = { ...filter, incidentId: "none" };
  const incidents = usePages<Incident>("/incidents", 10, filter);
  const stalled = usePages<Stall>("/stalls", 20, { ...alone, waiting: "false" });
  const waiting = usePages<Stall>("/stalls", 20, { ...alone, waiting: "true" });
  const lists = [incidents, stalled, waiting];
  const totals = lists.map(({ data }) => data?.total);
  const loaded = {
    data: totals.includes(undefined) ? undefined : { isEmpty: totals.every((total) => !total) },
    error: lists.find(({ error }) => error !== undefined)?.error,
  };
  const isFiltered = filter.q !== "" || filter.cause !== "";
  // A fix that works takes its incident away, and the person who pressed it wants to see that.
  const recent = mends.filter(
    ({ incidentId, at }) =>
      Date.parse(summary.now) - Date.parse(at) < RECENT_MS &&
      !incidents.data?.items.some(({ id }) => id === incidentId),
  );
  return (
    <div
      className="kiki-findings"
      data-urgent={(reaper.mode === "act" && summary.incidents > 0) || undefined}
    >
      {(summary.stalls + summary.incidents > 0 || isFiltered) && (
        <FilterBar
          summary={summary}
          isLoading={lists.some(({ data, isLoading }) => data && isLoading)}
        />
      )}
      <Await loaded={loaded}>
        {({ isEmpty }) => (
          <>
            {isEmpty && isFiltered && <Empty title="No stall matches" />}
            {isEmpty && !isFiltered && <NothingStuck summary={summary} reaper={reaper} />}
            <Incidents pages={incidents} reaper={reaper} />
            {!isFiltered && <Fixes title="Fixes in the last hour" mends={recent} />}
            <Stalls
              title="Stalled"
              hint="A reminder may still get these moving."
              pages={stalled}
              reaper={reaper}
            />
            <Stalls
              title="Waiting"
              hint="These have a reason not to move, so Kiki wakes nobody."
              pages={waiting}
              reaper={reaper}
            />
          </>
        )}
      </Await>
    </div>
  );
}

function NothingStuck({ summary, reaper }: Omit<Props, "mends">) {
  return hasLooked(summary) ? (
    <Empty title="Nothing is stuck">
      Kiki watches {count(summary.watched, "open issue")} of agents. One that stays quiet for{" "}
      {reaper.stallAfter} shows here.
    </Empty>
  ) : (
    <Empty title="Kiki has found nothing yet">Its first sweep comes within two minutes.</Empty>
  );
}

function Incidents({ pages, reaper }: { pages: Pages<Incident>; reaper: Reaper }) {
  if (!pages.data?.total) return null;
  const hint =
    "These need a person, unless they are on a fallback. The one that holds up the most work comes first.";
  return (
    <Section title="Incidents" amount={pages.data.total} hint={hint}>
      <IncidentList pages={pages} reaper={reaper} />
    </Section>
  );
}

function Stalls(props: { title: string; hint: string; pages: Pages<Stall>; reaper: Reaper }) {
  const { title, hint, pages, reaper } = props;
  if (!pages.data?.total) return null;
  return (
    <Section title={title} amount={pages.data.total} hint={hint}>
      <RouteList pages={pages}>
        {(stall) => <StallRow key={stall.issueId} stall={stall} reaper={reaper} />}
      </RouteList>
    </Section>
  );
}
