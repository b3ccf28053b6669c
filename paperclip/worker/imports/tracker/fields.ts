/** An issue's fields, as Paperclip and the WIT spell them. */

import type { Tracker } from "../../wit.ts";

/** Whether issue `i` exists for Kiki. */
export const IS_VISIBLE =
  "i.hidden_at is null and i.conversation_agent_id is null and i.harness_kind is null";

export function toStatus(status: string): Tracker.Status {
  return status.replace("_", "-") as Tracker.Status;
}

export function toParty(
  agentId?: string | null,
  userId?: string | null,
): Tracker.Party | undefined {
  if (agentId) return { tag: "agent", val: agentId };
  return userId ? { tag: "person", val: userId } : undefined;
}
