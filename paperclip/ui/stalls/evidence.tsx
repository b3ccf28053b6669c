/** What a stall and an incident both show: the agent's last words, and what was spent. */

import type { Stall } from "../api/Stall.ts";
import { compact, dollars } from "../format.ts";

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

export function Spent({ on: { tokens, costCents } }: { on: Pick<Stall, "tokens" | "costCents"> }) {
  const spent = [tokens > 0 && `${compact(tokens)} tokens`, costCents > 0 && dollars(costCents)];
  const amounts = spent.filter(Boolean).join(" and ");
  return amounts && <span>{amounts} without progress</span>;
}
