/** An issue's fields, as Paperclip and the WIT spell them. */

import type { Tracker } from "../../wit.ts";
import { isVisibleIssue } from "../privacy.ts";

/** Whether issue `i` exists for Kiki. */
export const IS_VISIBLE = isVisibleIssue("i");

/** The `origin_kind` of a proposal, of an issue that asks for some, and of a brake. */
export const PROPOSAL_ORIGIN = "plugin:kiki" as const;
export const ANALYSIS_ORIGIN = "plugin:kiki:analysis" as const;
export const BRAKE_ORIGIN = "plugin:kiki:brake" as const;

const STATUSES = [
  "backlog",
  "todo",
  "in-progress",
  "in-review",
  "blocked",
  "done",
  "cancelled",
] as const;
const PRIORITIES = ["critical", "high", "medium", "low"] as const;

export function toStatus(status: string): Tracker.Status {
  const spelled = status.replace("_", "-");
  return STATUSES.find((known) => known === spelled) ?? "unknown";
}

export function toPriority(priority: string): Tracker.Priority {
  return PRIORITIES.find((known) => known === priority) ?? "unknown";
}

export function toParty(
  agentId?: string | null,
  userId?: string | null,
): Tracker.Party | undefined {
  if (agentId) return { tag: "agent", val: agentId };
  return userId ? { tag: "person", val: userId } : undefined;
}
