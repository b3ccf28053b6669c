/** One issue as Kiki sees it: why it is not moving, and what Kiki has done about it. */

import type { PluginDetailTabProps } from "@paperclipai/plugin-sdk/ui";
import { PeopleProvider } from "../data/people.tsx";
import { OFTEN, SELDOM, useRoute } from "../data/resource.ts";
import type { Recovery } from "../data/status.ts";
import { Badge } from "../kit/badge.tsx";
import { Await, Empty } from "../kit/layout.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Root } from "../kit/root.tsx";
import { Now } from "../kit/time.tsx";
import { CauseBadge } from "../stalls/causes.tsx";
import { IncidentCard } from "../stalls/incident.tsx";
import { Journal } from "../stalls/journal.tsx";
import { ExemptButton, ExemptionRow, StallRow } from "../stalls/stall.tsx";

export function KikiIssueTab({ context: { entityId: issueId } }: PluginDetailTabProps) {
  const loaded = useRoute<Recovery>("/history", OFTEN, { issueId });
  return (
    <Root className="kiki-stack">
      <Await loaded={loaded}>{(history) => <History history={history} issueId={issueId} />}</Await>
    </Root>
  );
}

/** It sits above every issue's thread, so it shows only when Kiki has something to say. */
export function KikiIssuePanel({ context: { entityId: issueId } }: PluginDetailTabProps) {
  const loaded = useRoute<Recovery>("/history", SELDOM, { issueId });
  const { stalls = [], incidents = [], exempt = [], journal = [] } = loaded.data ?? {};
  const finding = stalls[0] ?? incidents[0];
  if (!finding && exempt.length + journal.length === 0) return <Root className="kiki-absent" />;
  return (
    <Root>
      <details className="kiki-fold kiki-panel" key={issueId}>
        <summary>
          <strong>Kiki</strong>
          <bdi className="kiki-muted">{finding?.evidence ?? "This issue's history"}</bdi>
          {finding && <CauseBadge cause={finding.cause} />}
          {exempt.length > 0 && <Badge tone="neutral">Exempt</Badge>}
        </summary>
        <div>
          <Await loaded={loaded}>
            {(history) => <History history={history} issueId={issueId} />}
          </Await>
        </div>
      </details>
    </Root>
  );
}

function History({ history, issueId }: { history: Recovery; issueId: string }) {
  return (
    <Now value={history.now}>
      <PeopleProvider>
        <Present history={history} issueId={issueId} />
        {history.journal?.length ? <Journal entries={history.journal} oneIssue /> : null}
      </PeopleProvider>
    </Now>
  );
}

function Present({ history, issueId }: { history: Recovery; issueId: string }) {
  const { reaper, stalls = [], incidents = [], exempt = [] } = history;
  if (!reaper || reaper.mode === "off") return <Empty title="Recovery is off" />;
  const alone = stalls.filter(({ incidentId }) => incidentId === null);
  if (stalls.length + incidents.length + exempt.length === 0) {
    return (
      <div className="kiki-calm">
        <p className="kiki-muted">This issue is not stalled.</p>
        <ExemptButton issueId={issueId} name="this issue" />
      </div>
    );
  }
  return (
    <>
      {incidents.length > 0 && (
        <div className="kiki-cards">
          <PagedList items={incidents}>
            {(incident) => (
              <IncidentCard
                key={incident.id}
                incident={incident}
                held={stalls.filter(({ incidentId }) => incidentId === incident.id)}
                reaper={reaper}
              />
            )}
          </PagedList>
        </div>
      )}
      {alone.length + exempt.length > 0 && (
        <div className="kiki-list">
          <ul>
            {alone.map((stall) => (
              <StallRow key={stall.issueId} stall={stall} reaper={reaper} />
            ))}
            {exempt.map((exemption) => (
              <ExemptionRow key={exemption.issueId} exemption={exemption} />
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
