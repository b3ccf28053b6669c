/** One issue as Kiki sees it: why it is not moving, and what Kiki has done about it. */

import type { PluginDetailTabProps } from "@paperclipai/plugin-sdk/ui";
import { useState } from "react";
import type { History } from "../api/History.ts";
import { PeopleProvider } from "../data/people.tsx";
import { OFTEN, SELDOM, useRoute } from "../data/resource.ts";
import { count } from "../format.ts";
import { Comments, useComments } from "../guidance/comments.tsx";
import { IncidentCard } from "../incidents/card.tsx";
import { ProgressBadge } from "../incidents/progress.tsx";
import { Badge } from "../kit/badge.tsx";
import { Await, Empty } from "../kit/layout.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Frame, Root } from "../kit/root.tsx";
import { Now } from "../kit/time.tsx";
import { CauseBadge } from "../stalls/causes.tsx";
import { Journal } from "../stalls/journal.tsx";
import { ExemptButton, ExemptionRow, StallRow } from "../stalls/stall.tsx";

export function KikiIssueTab({ context: { entityId: issueId } }: PluginDetailTabProps) {
  const loaded = useRoute<History>("/history", OFTEN, { issueId });
  const comments = useComments(issueId);
  return (
    <Root className="kiki-stack" isNamed>
      <Await loaded={loaded}>{(history) => <Story {...{ history, issueId, comments }} />}</Await>
    </Root>
  );
}

/** It sits above every issue's thread, so it shows only when Kiki has something to say. */
export function KikiIssuePanel({ context: { entityId: issueId } }: PluginDetailTabProps) {
  return <Panel key={issueId} issueId={issueId} />;
}

function Panel({ issueId }: { issueId: string }) {
  const [isOpen, setOpen] = useState(false);
  const loaded = useRoute<History>("/history", isOpen ? OFTEN : SELDOM, { issueId });
  const { stalls = [], incidents = [], exempt = [], journal = [] } = loaded.data ?? {};
  const comments = useComments(issueId, isOpen ? OFTEN : SELDOM);
  const toReview = comments.data?.total ?? 0;
  const finding = stalls[0] ?? incidents[0];
  const mend = incidents[0]?.mend;
  const failure = loaded.error && `Kiki could not check this issue. ${loaded.error}`;
  if (!finding && !failure && !isOpen && exempt.length + journal.length + toReview === 0) {
    return <Frame className="kiki-absent" />;
  }

  const quiet =
    toReview > 0 ? `${count(toReview, "comment")} can be made a rule` : "This issue's history";
  return (
    <Root isNamed>
      <details
        className="kiki-fold kiki-panel"
        open={isOpen}
        onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
      >
        <summary>
          <strong>Kiki</strong>
          <bdi className="kiki-muted">{failure ?? finding?.evidence ?? quiet}</bdi>
          {finding && (mend ? <ProgressBadge mend={mend} /> : <CauseBadge of={finding} />)}
          {exempt.length > 0 && <Badge tone="neutral">Exempt</Badge>}
        </summary>
        <div>
          <Await loaded={loaded}>
            {(history) => <Story {...{ history, issueId, comments }} />}
          </Await>
        </div>
      </details>
    </Root>
  );
}

interface StoryProps {
  history: History;
  issueId: string;
  comments: ReturnType<typeof useComments>;
}

function Story({ history, issueId, comments }: StoryProps) {
  return (
    <Now value={history.now}>
      <PeopleProvider>
        <Present history={history} issueId={issueId} />
        {Boolean(comments.data?.total) && <Comments pages={comments} issueId={issueId} />}
        {history.journal.length > 0 && <Journal entries={history.journal} oneIssue />}
      </PeopleProvider>
    </Now>
  );
}

function Present({ history, issueId }: { history: History; issueId: string }) {
  const { reaper, stalls, incidents, exempt } = history;
  if (reaper.mode === "off") return <Empty title="Recovery is off" />;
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
                only={stalls.find(({ incidentId }) => incidentId === incident.id)}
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
