/** Runs with what started them and what they cost. */

import type { Company } from "../../company.ts";
import type { Tracker } from "../../wit.ts";
import { IS_VISIBLE_RUN, RUN_ISSUE } from "../privacy.ts";
import { COMPANY, idList, LISTED_IDS } from "../rows.ts";
import { COST_CENTS, run, toCount, toRun } from "../runs.ts";
import type { RunRow } from "../runs.ts";

export const billedRuns = (issue: string) => `
  select ${run(issue)} as run, ${COST_CENTS}::float8 as cents, r.invocation_source as source,
    left(r.context_snapshot->>'wakeReason', 100) as reason, r.retry_of_run_id is not null as is_retry`;

const BY_ID = `${billedRuns(RUN_ISSUE)} from public.heartbeat_runs r
  where r.company_id = ${COMPANY} and r.id = ${LISTED_IDS} and ${IS_VISIBLE_RUN}`;

const OF_ISSUE = `${billedRuns("$2::text")} from (
    select * from public.heartbeat_runs r
    where r.company_id = ${COMPANY} and r.context_snapshot->>'issueId' = $2
    order by r.created_at desc limit 200) r
  order by r.created_at`;

export interface BilledRow {
  run: RunRow;
  cents: number;
  source: string;
  reason: string | null;
  is_retry: boolean;
}

/** By a wake's reason. The first that fits counts. */
const TRIGGERS: [RegExp, Tracker.Trigger][] = [
  // Kiki 0.1 gave reasons such as `kiki_reminder`.
  [/^kiki(: |_)/, "kiki"],
  [/^(heartbeat_timer|issue_monitor_due|routine_)/, "timer"],
  [/^issue_(commented|comment_mentioned|reopened_via_comment)$/, "comment"],
  [/^issue_assigned$/, "assignment"],
  [/^\w+_(retry|recovery|handoff|repair|continuation|continuation_needed)$/, "follow-up"],
  [/^(missing_issue_comment|issue_review_path_lost|native_safe_replacement)$/, "follow-up"],
];

export async function runsById(company: Company, ids: string[]) {
  return (await company.query<BilledRow>(BY_ID, idList(ids))).map(toBilledRun);
}

/** The caller checks that the issue is visible. */
export async function runsOfIssue(company: Company, id: string) {
  return (await company.query<BilledRow>(OF_ISSUE, id)).map(toBilledRun);
}

export function toBilledRun(row: BilledRow): Tracker.BilledRun {
  const costCents = Number(toCount(row.cents, 2 ** 32 - 1));
  return { run: toRun(row.run), trigger: toTrigger(row), costCents };
}

function toTrigger({ source, reason, is_retry }: BilledRow): Tracker.Trigger {
  const trigger = TRIGGERS.find(([words]) => words.test(reason ?? ""))?.[1];
  if (trigger) return trigger;
  if (is_retry) return "follow-up";
  return source === "timer" ? "timer" : "other";
}
