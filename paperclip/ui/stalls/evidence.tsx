/** What a stall and an incident both show: the agent's last words or question, and what was spent. */

import type { IssueRef } from "../api/IssueRef.ts";
import type { Stall } from "../api/Stall.ts";
import { useViewer } from "../data/viewer.ts";
import { Link } from "../kit/links.tsx";

type Words = Pick<Stall, "agentName" | "lastWords" | "evidence">;

export function LastWords({ of: { agentName, lastWords, evidence } }: { of: Words }) {
  // A failed run's last words are often its error, which the evidence has quoted.
  if (!lastWords || evidence.includes(lastWords)) return null;
  return (
    <figure className="kiki-words">
      <figcaption className="kiki-muted">
        Last words of <bdi>{agentName}</bdi>
      </figcaption>
      <blockquote dir="auto">{lastWords}</blockquote>
    </figure>
  );
}

/** A comment would make the question expire, so it is answered on its issue and never here. */
export function Question({ words, issue }: { words?: string; issue?: IssueRef }) {
  const { mayAct } = useViewer();
  if (words === undefined || !issue) return null;
  return (
    <figure className="kiki-words">
      <figcaption className="kiki-muted">The question</figcaption>
      {words && <blockquote dir="auto">{words}</blockquote>}
      <Link to={`/issues/${issue.identifier}`}>
        {mayAct ? "Answer" : "See"} it on {issue.identifier}
      </Link>
    </figure>
  );
}

export function Spent({ on: { cost } }: { on: Pick<Stall, "cost"> }) {
  return cost && <span>Since the last progress: {cost}</span>;
}
