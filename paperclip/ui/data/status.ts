/**
 * What the page reads of `GET /status` and `GET /history`. Times are ISO strings. An optional field
 * is absent while its feature is off or broken.
 */

export type Health = "off" | "working" | "warning" | "broken";
export type Mode = "off" | "observe" | "act";

export type Cause =
  | "provider-outage"
  | "agent-unavailable"
  | "hung-run"
  | "looping"
  | "dead-blocker"
  | "waiting"
  | "parked"
  | "not-admitted"
  | "no-progress"
  | "no-reviewer"
  | "never-started"
  | "silent";

export interface Check {
  feature: "settings" | "recovery" | "slack" | "proposals" | "signals" | "guidance";
  name: string;
  state: Health;
  detail: string;
}

export interface Reaper {
  mode: Mode;
  stallAfter: string;
  limit: number;
  wakesPerHour: number;
}

export interface IssueRef {
  issueId: string;
  identifier: string;
  title: string;
}

interface Diagnosis {
  cause: Cause;
  since: string;
  evidence: string;
  advice: string;
  agentId: string;
  runId: string | null;
  costCents: number;
}

export interface Stall extends IssueRef, Diagnosis {
  agentName: string;
  nonResponses: number;
  reminders: number;
  escalated: boolean;
  nextStep: "remind" | "escalate" | "probe" | null;
  nextStepAt: string | null;
  incidentId: string | null;
  /** Why Kiki would refuse to wake its agent now. */
  wakeObjection: string | null;
}

export interface Incident extends Diagnosis {
  id: string;
  headline: string;
  issueIds: string[];
  rootIssue: IssueRef | null;
  state: "open" | "acknowledged" | "snoozed";
  dismissedBy: string | null;
  snoozedUntil: string | null;
}

export interface Exemption extends IssueRef {
  by: string;
  at: string;
}

export interface JournalEntry {
  at: string;
  issueId: string;
  identifier: string;
  text: string;
  /** Kiki only observed: this is what it would have done. */
  observed: boolean;
}

export interface Totals {
  stalls: number;
  recoveries: number;
  recoverySeconds: number;
  escalations: number;
  wakes: number;
  runsStarted: number;
  responses: number;
  progressed: number;
  wastedWakes: number;
  costCents: number;
}

export type Day = Totals & { date: string };

export interface Proposal extends IssueRef {
  state: "pending" | "approved" | "rejected" | "moved" | "deleted";
  rationale: string;
  paths: string[];
  proposedAt: string;
  slackUrl: string | null;
  detail: string | null;
  decidedAt: string | null;
  decidedVia: "slack" | "page" | "paperclip" | null;
  decidedBy: string | null;
  reason: string | null;
}

export interface Analysis {
  state: "never" | "running" | "finished" | "failed" | "not-started" | "unconfirmed";
  detail: string;
  lastAt: string | null;
  nextAt: string | null;
  room: number;
  notAdopted: string[];
}

/** Recovery in the whole company or, from `GET /history`, on one issue. */
export interface Recovery {
  now: string;
  reaper?: Reaper;
  stalls?: Stall[];
  incidents?: Incident[];
  exempt?: Exemption[];
  journal?: JournalEntry[];
  /** Absent unless Kiki could look for stalls. */
  watched?: number;
  wakesLastHour?: number;
}

export interface Status extends Recovery {
  settingsSaved: boolean;
  lastSweepAt: string | null;
  problems: string[];
  checks: Check[];
  stalls: Stall[];
  incidents: Incident[];
  results?: { total: Totals; days: Day[] };
  proposals: Proposal[];
  analysis?: Analysis | null;
  conventionsToReview?: number;
}
