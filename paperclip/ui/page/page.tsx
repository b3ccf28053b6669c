/** Kiki's page: a header that says whether all is well, and a tab for each view. */

import { ErrorBoundary } from "@paperclipai/plugin-sdk/ui";
import type { ComponentType } from "react";
import type { Summary } from "../api/Summary.ts";
import { Checklist } from "../checklist/checklist.tsx";
import { Problems } from "../checklist/problems.tsx";
import { PeopleProvider } from "../data/people.tsx";
import { OFTEN, useRoute } from "../data/resource.ts";
import { Guidance } from "../guidance/guidance.tsx";
import { Await, Count } from "../kit/layout.tsx";
import { Link, SettingsLink, useSegments } from "../kit/links.tsx";
import { CompanyName } from "../kit/one-company.tsx";
import { Root } from "../kit/root.tsx";
import { Now } from "../kit/time.tsx";
import { Proposals } from "../proposals/proposals.tsx";
import { Results } from "../results/results.tsx";
import { Stalls } from "../stalls/stalls.tsx";
import { StartObserving } from "../start/observe.tsx";
import { Pulse } from "./health.tsx";

interface Tab {
  path: string;
  label: string;
  View: ComponentType<{ summary: Summary }>;
  waiting?: number;
}

export function KikiPage() {
  const loaded = useRoute<Summary>("/summary", OFTEN);
  return (
    <Root className="kiki-page" isNamed>
      <header className="kiki-header">
        <h1>Kiki</h1>
        <CompanyName />
        {loaded.data && <Pulse summary={loaded.data} isStale={loaded.error !== undefined} />}
        <SettingsLink>Settings</SettingsLink>
      </header>
      <PeopleProvider>
        <Await loaded={loaded}>
          {(summary) => (summary.settingsSaved ? <Views summary={summary} /> : <StartObserving />)}
        </Await>
      </PeopleProvider>
    </Root>
  );
}

function Views({ summary }: { summary: Summary }) {
  const { openIncidents, proposalsToDecide, conventionsToReview } = summary;
  const stalls = { path: "stalls", label: "Stalls", View: Stalls, waiting: openIncidents };
  const checklist = { path: "checklist", label: "Checklist", View: Checklist };
  const tabs: Tab[] = [
    stalls,
    { path: "proposals", label: "Proposals", View: Proposals, waiting: proposalsToDecide },
    { path: "guidance", label: "Guidance", View: Guidance, waiting: conventionsToReview },
    { path: "results", label: "Results", View: Results },
    checklist,
  ];
  const asked = useSegments().at(-1);
  const shown = tabs.find(({ path }) => path === asked) ?? stalls;
  return (
    <Now value={summary.now}>
      <nav className="kiki-tabs" aria-label="Kiki's views">
        {tabs.map((tab) => (
          <Link
            key={tab.path}
            to={`/kiki/${tab.path}`}
            className="kiki-tab"
            aria-current={tab === shown ? "page" : undefined}
          >
            {tab.label} <Count of={tab.waiting} />
          </Link>
        ))}
      </nav>
      <Problems isListed={shown === checklist} />
      <ErrorBoundary key={shown.path}>
        <shown.View summary={summary} />
      </ErrorBoundary>
    </Now>
  );
}
