/** Kiki's page: a header that says whether all is well, and a tab for each view. */

import { ErrorBoundary } from "@paperclipai/plugin-sdk/ui";
import type { ComponentType } from "react";
import { Checklist } from "../checklist/checklist.tsx";
import { Problems } from "../checklist/problems.tsx";
import { PeopleProvider } from "../data/people.tsx";
import { OFTEN, useCompanyId, useRoute } from "../data/resource.ts";
import type { Status } from "../data/status.ts";
import { waitingForYou } from "../data/summary.ts";
import { Guidance } from "../guidance/guidance.tsx";
import { Await, Count } from "../kit/layout.tsx";
import { Link, SettingsLink, useSegments } from "../kit/links.tsx";
import { Root } from "../kit/root.tsx";
import { Now } from "../kit/time.tsx";
import { Proposals } from "../proposals/proposals.tsx";
import { Results } from "../results/results.tsx";
import { Stalls } from "../stalls/stalls.tsx";
import { StartActing } from "../start/act.tsx";
import { StartObserving } from "../start/observe.tsx";
import { Pulse } from "./health.tsx";

interface Tab {
  path: string;
  label: string;
  View: ComponentType<{ status: Status }>;
  waiting?: number;
}

export function KikiPage() {
  const loaded = useRoute<Status>("/status", OFTEN);
  return (
    <Root className="kiki-page" key={useCompanyId()}>
      <header className="kiki-header">
        <h1>Kiki</h1>
        {loaded.data && <Pulse status={loaded.data} isStale={loaded.error !== undefined} />}
        <SettingsLink>Settings</SettingsLink>
      </header>
      <PeopleProvider>
        <Await loaded={loaded}>
          {(status) => (status.settingsSaved ? <Views status={status} /> : <StartObserving />)}
        </Await>
      </PeopleProvider>
    </Root>
  );
}

function Views({ status }: { status: Status }) {
  const { incidents, proposals, conventions } = waitingForYou(status);
  const stalls = { path: "stalls", label: "Stalls", View: Stalls, waiting: incidents };
  const checklist = { path: "checklist", label: "Checklist", View: Checklist };
  const tabs: Tab[] = [
    stalls,
    { path: "proposals", label: "Proposals", View: Proposals, waiting: proposals },
    { path: "guidance", label: "Guidance", View: Guidance, waiting: conventions },
    { path: "results", label: "Results", View: Results },
    checklist,
  ];
  const asked = useSegments().at(-1);
  const shown = tabs.find(({ path }) => path === asked) ?? stalls;
  return (
    <Now value={status.now}>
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
      {shown === stalls && status.reaper?.mode === "observe" && <StartActing />}
      <ErrorBoundary key={shown.path}>
        <shown.View status={status} />
      </ErrorBoundary>
    </Now>
  );
}
