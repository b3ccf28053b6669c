import type { Cause } from "../data/status.ts";
import { Badge } from "../kit/badge.tsx";
import type { Tone } from "../kit/badge.tsx";

const CAUSES: Record<Cause, [Tone, string]> = {
  "provider-outage": ["bad", "Provider outage"],
  "agent-unavailable": ["bad", "Agent unavailable"],
  "hung-run": ["bad", "Hung run"],
  looping: ["bad", "Looping"],
  "dead-blocker": ["bad", "Dead blocker"],
  waiting: ["neutral", "Waiting"],
  parked: ["warning", "Parked"],
  "not-admitted": ["warning", "Wake not admitted"],
  "no-progress": ["warning", "No progress"],
  "no-reviewer": ["info", "No reviewer"],
  "never-started": ["info", "Never started"],
  silent: ["info", "Silent"],
};

export const causeName = (cause: Cause) => CAUSES[cause][1];

export function CauseBadge({ cause }: { cause: Cause }) {
  return <Badge tone={CAUSES[cause][0]}>{causeName(cause)}</Badge>;
}
