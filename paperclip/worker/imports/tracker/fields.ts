/** An issue's fields, as Paperclip and the WIT spell them. */

import type { Tracker } from "../../wit.ts";

// Paperclip 2026.831 has no chats and no such column. There the name falls through to `absent`.
const CHAT_AGENT = `(select (select conversation_agent_id from (select i.*) own)
  from (select null::uuid as conversation_agent_id) absent)`;

/** Whether issue `i` exists for Kiki. */
export const IS_VISIBLE = `i.hidden_at is null and i.harness_kind is null and ${CHAT_AGENT} is null`;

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
