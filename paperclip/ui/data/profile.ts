/** What the page reads of `GET /profile`. */

export interface Pattern {
  area: "communication" | "rhythm" | "decisions" | "topics";
  says: string;
  count: number;
  of: number;
  confidence: number;
}

export interface Convention {
  id: string;
  state: "candidate" | "approved" | "withdrawn" | "dismissed";
  text: string;
  original: string;
  /** Empty for every role. */
  roles: string[];
  channelName: string;
  link: string;
  saidAt: string;
  count: number | null;
  reviewedBy: string | null;
  reviewedAt: string | null;
}

export interface AgentGuidance {
  agentId: string;
  name: string;
  role: string;
  title: string | null;
  text: string;
  leftOut: number;
  delivery: "off" | "empty" | "pending" | "delivered" | "no-file" | "shared" | "failed";
  detail: string;
  deliveredAt: string | null;
}

export interface Collection {
  enabled: boolean;
  channelsLeft: number;
  lastAt: string | null;
  nextAt: string | null;
  heldUp: string | null;
  channels: { name: string; readAt: string | null; problem: string | null }[];
}

export interface Profile {
  timeZone: string;
  messages: number;
  channels: number;
  oldestDay: string | null;
  newestDay: string | null;
  /** Messages by weekday, Monday first, and by local hour. */
  heatMap: number[][];
  patterns: Pattern[];
  conventions: Convention[];
  roles: string[];
  guidanceEnabled: boolean;
  agents: AgentGuidance[];
  collection: Collection;
}
