/** The dashboard's card: is Kiki well, what is stuck, and what waits. */

import { SELDOM, useRoute } from "../data/resource.ts";
import type { Status } from "../data/status.ts";
import { health, stalledCount, waitingForYou } from "../data/summary.ts";
import { count, number } from "../format.ts";
import { Badge } from "../kit/badge.tsx";
import { Await } from "../kit/layout.tsx";
import { Link } from "../kit/links.tsx";
import { Root } from "../kit/root.tsx";
import { StartObserving } from "../start/observe.tsx";

const INCIDENTS_SHOWN = 3;

export function KikiWidget() {
  const loaded = useRoute<Status>("/status", SELDOM);
  const state = loaded.data && loaded.error === undefined && health(loaded.data);
  return (
    <Root>
      <section className="kiki-widget" aria-label="Kiki">
        <header className="kiki-header">
          <h2>Kiki</h2>
          {state && <Badge tone={state.tone}>{state.label}</Badge>}
          <Link to="/kiki">Open Kiki</Link>
        </header>
        <Await loaded={loaded}>
          {(status) => (status.settingsSaved ? <Summary status={status} /> : <StartObserving />)}
        </Await>
      </section>
    </Root>
  );
}

function Summary({ status }: { status: Status }) {
  const { incidents, proposals, conventions } = waitingForYou(status);
  // Unless Kiki has looked, no stalls is not a finding.
  const ifLooked = (amount: number) => (status.watched === undefined ? "–" : number(amount));
  const figures = [
    ["Incidents", "stalls", ifLooked(incidents)],
    ["Stalled", "stalls", ifLooked(stalledCount(status))],
    ["Proposals", "proposals", number(proposals)],
    ["Conventions", "guidance", number(conventions)],
  ] as const;
  const open = status.incidents.filter(({ state }) => state === "open");
  return (
    <>
      <div className="kiki-figures">
        {figures.map(([label, view, value]) => (
          <Link key={label} to={`/kiki/${view}`} className="kiki-figure">
            <strong>{value}</strong> {label}
          </Link>
        ))}
      </div>
      {open.slice(0, INCIDENTS_SHOWN).map(({ id, headline, issueIds }) => (
        <p key={id} className="kiki-headline">
          <bdi>{headline}</bdi>
          <span className="kiki-muted">holds up {count(issueIds.length, "issue")}</span>
        </p>
      ))}
      {status.problems[0] && <p className="kiki-muted">{status.problems[0]}</p>}
    </>
  );
}
