import type { Cause } from "../api/Cause.ts";
import type { FailureKind } from "../api/FailureKind.ts";
import type { Stall } from "../api/Stall.ts";
import { Badge } from "../kit/badge.tsx";
import type { Tone } from "../kit/badge.tsx";

const CAUSES: Record<Cause, [Tone, string]> = {
  "on-hold": ["neutral", "On hold"],
  "provider-outage": ["bad", "Provider outage"],
  "agent-unavailable": ["bad", "Agent unavailable"],
  "hung-run": ["bad", "Hung run"],
  runaway: ["bad", "Runaway"],
  failing: ["bad", "Failing"],
  looping: ["bad", "Looping"],
  "dead-blocker": ["bad", "Dead blocker"],
  unowned: ["warning", "Unowned"],
  waiting: ["neutral", "Waiting"],
  parked: ["warning", "Parked"],
  "not-admitted": ["warning", "Wake not admitted"],
  "no-progress": ["warning", "No progress"],
  "no-reviewer": ["info", "No reviewer"],
  "never-started": ["info", "Never started"],
  silent: ["info", "Silent"],
};

const FAILURES: Record<FailureKind, string> = {
  limit: "Limit",
  login: "Login",
  provider: "Provider",
  context: "Context too long",
  session: "Session lost",
  workspace: "Workspace",
  "set-up": "Set-up",
  timeout: "Timeout",
  unknown: "Unknown error",
};

const EITHER = new Intl.ListFormat("en", { type: "disjunction" });

export const isCause = (name: string): name is Cause => Object.hasOwn(CAUSES, name);

export const causeName = (cause: Cause) => CAUSES[cause][1];

type Diagnosed = Pick<Stall, "cause" | "failure" | "possibleFailures" | "isIdleTimer">;

export function CauseBadge({ of }: { of: Diagnosed }) {
  const { cause, failure, possibleFailures = [], isIdleTimer } = of;
  if (isIdleTimer) return <Badge tone="warning">Idle timer</Badge>;
  const kinds = possibleFailures.length > 0 ? possibleFailures : failure ? [failure] : [];
  const names = kinds.map((kind, index) =>
    index === 0 ? FAILURES[kind] : FAILURES[kind].toLowerCase(),
  );
  return (
    <Badge tone={CAUSES[cause][0]}>
      {causeName(cause)}
      {names.length > 0 && ` · ${EITHER.format(names)}`}
    </Badge>
  );
}
