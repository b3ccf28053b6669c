/** What came of each trouble by dawn, read from Paperclip's own tables. */

import assert from "node:assert/strict";
import type { Company } from "../../sandbox/company.ts";
import { LAST_COMMENT } from "../../sandbox/model/minds.ts";
import type { Trouble } from "./troubles.ts";

interface Run {
  agentId: string;
  issueId: string | null;
  startedAt: Date;
  failedAt: Date | null;
  finishedItsIssue: boolean;
}

export async function tally(company: Company, troubles: Trouble[], dusk: Date) {
  const runs = await company.paperclip.sql<Run>(
    `select agent_id as "agentId", context_snapshot->>'issueId' as "issueId", started_at as "startedAt",
      case when status = 'failed' then finished_at end as "failedAt",
      exists (select from issue_comments comment join issues on issues.id = comment.issue_id
        where created_by_run_id = run.id and body = $2 and issues.status = 'done') as "finishedItsIssue"
    from heartbeat_runs run where company_id = $1 and started_at is not null order by started_at`,
    company.id,
    LAST_COMMENT,
  );
  const troubleOf = ({ issueId, agentId }: Run) =>
    troubles.find(({ issues }) => issues.some(({ id }) => id === issueId)) ??
    troubles.find(({ issues }) =>
      issues.some(({ assigneeAgentId }) => assigneeAgentId === agentId),
    );
  const byTrouble = Map.groupBy(runs, troubleOf);
  assert.equal(byTrouble.get(undefined), undefined, "some runs would not be counted");

  return troubles.map((trouble) => {
    const own = byTrouble.get(trouble) ?? [];
    const secondsToWork = trouble.issues.flatMap(({ id, createdAt }) => {
      const ofIssue = own.filter(({ issueId }) => issueId === id);
      const worked = ofIssue.find(({ finishedItsIssue }) => finishedItsIssue);
      // An issue on which no run failed was stuck from the start.
      const stuckAt = new Date(ofIssue.find(({ failedAt }) => failedAt)?.failedAt ?? createdAt);
      return worked ? [(worked.startedAt.getTime() - stuckAt.getTime()) / 1_000] : [];
    });
    const finished = secondsToWork.length;
    const wastedRuns = own.filter(({ startedAt }) => startedAt >= dusk).length - finished;
    return { trouble, finished, wastedRuns, secondsToWork };
  });
}
