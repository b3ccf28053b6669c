/** Why Paperclip skips an issue's wakes. Only its REST API tells, so the page asks in the session. */

import type { ExecutionBlocker, Issue } from "@paperclipai/shared";
import type { Incident } from "../api/Incident.ts";
import type { Remedy } from "../api/Remedy.ts";
import type { RemedyOffer } from "../api/RemedyOffer.ts";
import { OFTEN, useResource } from "../data/resource.ts";
import { Link } from "../kit/links.tsx";

/** These do their job even if no run can start. */
const NEED_NO_RUN: Remedy[] = ["accept", "brake", "release", "resume"];

/** Of the incident's first issue, if there is a sign that Paperclip holds it. */
export function useBlocker({ cause, remedies, mend, issueIds: [id] }: Incident) {
  const hasSigns =
    cause === "not-admitted" || mend?.state === "failed" || remedies.some(({ confirm }) => confirm);
  const url = id && hasSigns ? `/api/issues/${id}` : undefined;
  return useResource<Issue>(url, OFTEN).data?.executionBlocker ?? undefined;
}

/** A person can lift a blocker only by saying what its run did, and only if it names both. */
export function canWork({ id, confirm }: RemedyOffer, blocker: ExecutionBlocker) {
  const liftsIt = Boolean(confirm && blocker.recoveryActionId && blocker.runId);
  return liftsIt || NEED_NO_RUN.includes(id);
}

export function SkipReason({ issue, blocker }: { issue?: string; blocker: ExecutionBlocker }) {
  const { nextAction, cause, agentId, runId } = blocker;
  return (
    <figure className="kiki-words">
      <figcaption className="kiki-muted">
        Paperclip skips every wake of {issue ?? "this issue"}, and gives this reason
      </figcaption>
      <blockquote dir="auto">
        {nextAction} <code>{cause}</code>
      </blockquote>
      {agentId && runId && (
        <Link to={`/agents/${agentId}/runs/${runId}`}>The run that holds it</Link>
      )}
    </figure>
  );
}
