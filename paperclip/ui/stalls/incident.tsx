/** One root cause, what to do about it, and the issues that it holds up. */

import { useId } from "react";
import { WithNames } from "../data/people.tsx";
import type { Incident, Reaper, Stall } from "../data/status.ts";
import { count, dollars } from "../format.ts";
import { Badge } from "../kit/badge.tsx";
import { AskButton } from "../kit/button.tsx";
import { IssueLink, Link } from "../kit/links.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Age, Due } from "../kit/time.tsx";
import { CauseBadge } from "./causes.tsx";
import { StallRow } from "./stall.tsx";

interface Props {
  incident: Incident;
  held: Stall[];
  reaper: Reaper;
}

export function IncidentCard({ incident, held, reaper }: Props) {
  const { headline, state, rootIssue, agentId, runId, issueIds, costCents } = incident;
  const headingId = useId();
  const body = { incidentId: incident.id };
  const isRootHeld = held.some(({ issueId }) => issueId === rootIssue?.issueId);
  return (
    <li className="kiki-incident" aria-labelledby={headingId}>
      <div className="kiki-row">
        <div>
          <div className="kiki-title">
            <h3 id={headingId}>{headline}</h3>
            <CauseBadge cause={incident.cause} />
            <Attention incident={incident} />
          </div>
          <p>
            {incident.evidence} <strong>{incident.advice}</strong>
          </p>
          <p className="kiki-facts">
            <span>Holds up {count(issueIds.length, "issue")}</span>
            <span>
              Stuck for <Age since={incident.since} />
            </span>
            {costCents > 0 && <span>{dollars(costCents)} without progress</span>}
            {rootIssue && !isRootHeld && (
              <span>
                <IssueLink issue={rootIssue} />
              </span>
            )}
            {runId && (
              <span>
                <Link to={`/agents/${agentId}/runs/${runId}`}>The run</Link>
              </span>
            )}
          </p>
        </div>
        <div className="kiki-actions">
          <AskButton
            inactive={state === "acknowledged"}
            title="Kiki stops telling people, until the cause changes."
            ask={{ path: "/incidents/acknowledge", body, done: `Acknowledged: ${headline}` }}
          >
            Acknowledge
          </AskButton>
          <AskButton
            inactive={state === "snoozed"}
            title="Kiki stops telling people for a day."
            ask={{ path: "/incidents/snooze", body, done: `Snoozed: ${headline}` }}
          >
            Snooze
          </AskButton>
        </div>
      </div>
      <PagedList items={held} pageSize={3}>
        {(stall) => <StallRow key={stall.issueId} stall={stall} reaper={reaper} brief />}
      </PagedList>
    </li>
  );
}

function Attention({ incident: { dismissedBy, snoozedUntil } }: { incident: Incident }) {
  if (dismissedBy === null) return null;
  return (
    <Badge tone="neutral">
      {snoozedUntil ? "Snoozed" : "Acknowledged"} by <WithNames text={dismissedBy} />
      {snoozedUntil && (
        <>
          , back <Due at={snoozedUntil} />
        </>
      )}
    </Badge>
  );
}
