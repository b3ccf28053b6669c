/** One root cause, what to do about it, and the issues that it holds up. */

import { useId } from "react";
import type { Incident } from "../api/Incident.ts";
import type { Stall } from "../api/Stall.ts";
import { mayPress, useViewer } from "../data/viewer.ts";
import { count } from "../format.ts";
import { Badge } from "../kit/badge.tsx";
import { IssueLink, Link } from "../kit/links.tsx";
import { Age } from "../kit/time.tsx";
import { CauseBadge } from "../stalls/causes.tsx";
import { LastWords, Question, Spent } from "../stalls/evidence.tsx";
import type { Reaper } from "../stalls/stall.tsx";
import { DismissButtons, DismissedBadge } from "./dismiss.tsx";
import { HeldIssues } from "./held.tsx";
import { Remedies } from "./remedies.tsx";
import { canWork, SkipReason, useBlocker } from "./skipped.tsx";

interface Props {
  incident: Incident;
  reaper: Reaper;
  /** On an issue's own page: that issue, in place of all that the incident holds up. */
  only?: Stall;
  /** Told when it is about to be acknowledged, snoozed or opened again. */
  onDismiss?: () => void;
}

export function IncidentCard({ incident, reaper, only, onDismiss }: Props) {
  const { headline, issueCount } = incident;
  const [headingId, blocker] = [useId(), useBlocker(incident)];
  // With more issues, a remedy may still work for the others.
  const remedies = incident.remedies.filter(
    (offer) => !blocker || issueCount > 1 || canWork(offer, blocker),
  );
  const isAdviceOnOffer = remedies[0] === incident.remedies[0];
  return (
    <li className="kiki-incident" aria-labelledby={headingId}>
      <div className="kiki-row">
        <div>
          <div className="kiki-title">
            <h3 id={headingId}>{headline}</h3>
            <CauseBadge of={incident} />
            {incident.isLeftToKiki && <Badge tone="info">On a fallback</Badge>}
            <DismissedBadge incident={incident} />
          </div>
          <p>
            {incident.evidence} {isAdviceOnOffer && <Advice incident={incident} />}
          </p>
          <LastWords of={incident} />
          <Question words={incident.question} issue={incident.issues[0]} />
          {blocker && <SkipReason issue={incident.issues[0]?.identifier} blocker={blocker} />}
        </div>
      </div>
      <Remedies incident={{ ...incident, remedies }}>
        {!incident.isLeftToKiki && <DismissButtons incident={incident} onPress={onDismiss} />}
      </Remedies>
      <Facts incident={incident} />
      {issueCount > 0 && <HeldIssues incident={incident} reaper={reaper} only={only} />}
    </li>
  );
}

function Facts({ incident }: { incident: Incident }) {
  const { rootIssue, agentId, runId, issueIds, issueCount } = incident;
  return (
    <p className="kiki-facts">
      {issueCount > 0 ? (
        <span>
          {incident.isLeftToKiki ? "Covers" : "Holds up"} {count(issueCount, "issue")}
        </span>
      ) : (
        <span>
          <Link to={`/agents/${agentId}`}>
            <bdi>{incident.agentName}</bdi>
          </Link>
        </span>
      )}
      <span>
        {incident.isLeftToKiki ? "Failing" : "Stuck"} for <Age since={incident.since} />
      </span>
      <Spent on={incident} />
      {rootIssue && !issueIds.includes(rootIssue.issueId) && (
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
  );
}

/** It says whom it is for, if that is not the person at the screen. */
function Advice({ incident: { advice, remedies, whoseMove } }: { incident: Incident }) {
  const [viewer, [best]] = [useViewer(), remedies];
  const isForReader =
    !viewer.isKnown || whoseMove === "agent" || (best ? mayPress(viewer, best) : viewer.mayAct);
  const reader = best?.needsAdmin ? "an admin" : "an operator or an admin";
  return <strong>{isForReader ? advice : `For ${reader}: ${advice}`}</strong>;
}
