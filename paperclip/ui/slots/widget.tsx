/** The dashboard's card: is Kiki well, what is stuck, and what waits. */

import type { Incident } from "../api/Incident.ts";
import type { Page } from "../api/Page.ts";
import type { Summary } from "../api/Summary.ts";
import { SELDOM, useRoute } from "../data/resource.ts";
import { hasLooked, useHealth } from "../data/summary.ts";
import { count, number } from "../format.ts";
import { Badge } from "../kit/badge.tsx";
import { Await } from "../kit/layout.tsx";
import { incidentPath, Link } from "../kit/links.tsx";
import { CompanyName } from "../kit/one-company.tsx";
import { Root } from "../kit/root.tsx";
import { ModeAndSweep } from "../page/health.tsx";
import { StartObserving } from "../start/observe.tsx";

export function KikiWidget() {
  const loaded = useRoute<Summary>("/summary", SELDOM);
  const health = useHealth(loaded.error === undefined ? loaded.data : undefined);
  return (
    <Root isNamed>
      <section className="kiki-widget" aria-label="Kiki">
        <header className="kiki-header">
          <h2>Kiki</h2>
          <CompanyName />
          {health && <Badge tone={health.tone}>{health.label}</Badge>}
          <Link to="/kiki">Open Kiki</Link>
        </header>
        {loaded.data && <ModeAndSweep summary={loaded.data} />}
        <Await loaded={loaded}>
          {(summary) =>
            summary.settingsSaved ? <Figures summary={summary} /> : <StartObserving />
          }
        </Await>
        {health?.problems[0] && <p className="kiki-muted">{health.problems[0]}</p>}
      </section>
    </Root>
  );
}

function Figures({ summary }: { summary: Summary }) {
  const ifLooked = (amount: number) => (hasLooked(summary) ? number(amount) : "–");
  const figures = [
    ["Incidents", "stalls", ifLooked(summary.openIncidents)],
    ["Stalled", "stalls", ifLooked(summary.stalled)],
    ["Proposals", "proposals", number(summary.proposalsToDecide)],
    ["Candidates", "guidance", number(summary.conventionsToReview)],
  ] as const;
  return (
    <>
      <div className="kiki-figures">
        {figures.map(([label, view, value]) => (
          <Link key={label} to={`/kiki/${view}`} className="kiki-figure">
            <strong>{value}</strong> {label}
          </Link>
        ))}
      </div>
      {summary.openIncidents > 0 && <TopIncidents />}
    </>
  );
}

function TopIncidents() {
  return (
    <Await loaded={useRoute<Page<Incident>>("/incidents", SELDOM, { limit: "3" })}>
      {({ items }) =>
        items
          .filter(({ state }) => state === "open")
          .map(({ id, headline, issueCount }) => (
            <Link key={id} to={incidentPath(id)} className="kiki-headline">
              <bdi>{headline}</bdi>
              {issueCount > 0 && (
                <span className="kiki-muted">holds up {count(issueCount, "issue")}</span>
              )}
            </Link>
          ))
      }
    </Await>
  );
}
