/** A run, as queries select it from `r` and as the WIT has it. */

import type { Types } from "../wit.ts";
import { asUuid, COMPANY, instant, millis, optionalInstant } from "./rows.ts";

export const IS_LIVE = "r.status in ('running', 'queued', 'scheduled_retry')";
const IS_MARKED_FAILED = "r.status in ('failed', 'timed_out', 'interrupted')";

/** Why Paperclip puts a run off: as that run's error code, or as the reason for its retry. */
const WAITS = `'workspace_busy', 'ai_connection_busy', 'provider_limit_wait',
  'ai_connection_pool_exhausted', 'ai_connection_pool_wait', 'runner_revision_wait',
  'storage_unavailable_wait'`;

// The bounds let Postgres probe an index. It has none on `retry_of_run_id`.
const isRetriedFor = (reasons: string) => `((
  select retry.scheduled_retry_reason in (${reasons}) from public.heartbeat_runs retry
  where retry.company_id = ${COMPANY} and retry.retry_of_run_id = r.id
    and retry.context_snapshot->>'issueId' = r.context_snapshot->>'issueId'
    and retry.created_at between r.created_at and r.finished_at + interval '1 hour'
  limit 1) is true)`;

/** A run that Paperclip marks as failed only to repeat it, after a wait or its own restart, has not. */
export const HAS_FAILED = `(${IS_MARKED_FAILED} and not ${isRetriedFor(`${WAITS}, 'server_restart'`)})`;
export const HAS_A_RESULT = `(r.status = 'succeeded' or ${HAS_FAILED})`;

// A run that is put off has been started, but its agent has not.
export const HAS_EXECUTED = `(r.started_at is not null and not case
  when r.status = 'cancelled' then coalesce(r.error_code in (${WAITS})
    or r.result_json #>> '{executionRecovery,providerWorkStarted}' = 'false', false)
  else ${IS_MARKED_FAILED} and ${isRetriedFor(WAITS)} end)`;

export const STATUS = `case when ${IS_MARKED_FAILED} and not ${HAS_FAILED} then 'cancelled' else r.status end`;

/** A large JSON column as `j`. Postgres would otherwise unpack it again for each key. */
const withUnpacked = (column: string, value: string) =>
  `(select ${value} from (select ${column} #> '{}' as j offset 0) unpacked)`;

const SAYS_A_PERSON_STOPPED = `(j->>'cancelledByActorType' in ('user', 'board')
  or j->>'interruptedByActorType' = 'user') is true`;

export const STOPPED_BY_PERSON = withUnpacked("r.result_json", SAYS_A_PERSON_STOPPED);

const billed = (amount: string) => `(select coalesce(sum(${amount}), 0) from public.cost_events bill
  where bill.company_id = ${COMPANY} and bill.heartbeat_run_id = r.id)`;

export const COST_CENTS = billed("bill.cost_cents");

const USED = ["inputTokens", "cachedInputTokens", "outputTokens"]
  .map(
    (key) => `case when jsonb_typeof(j->'${key}') = 'number' then (j->'${key}')::float8 else 0 end`,
  )
  .join(" + ");

/** A run has no usage until it ends, but may have been billed. */
export const TOKENS = `case when r.status = 'running'
  then ${billed("bill.input_tokens::float8 + bill.cached_input_tokens + bill.output_tokens")}
  else ${withUnpacked("r.usage_json", USED)} end`;

/** Of a run that says nothing, the default engine records and posts its reason for stopping. */
export const NO_WORDS = `('', 'end_turn', 'completed', 'cancelled', 'max_tokens', 'max_turn_requests')`;

const IS_WORDLESS = `r.status = 'succeeded'
  and coalesce(trim(r.result_json->>'summary'), '') in ${NO_WORDS}`;

const ISSUE_DONE_AT = `case when ${IS_MARKED_FAILED} then (
  select ${millis("its.completed_at")} from public.issues its
  where its.id = ${asUuid("r.context_snapshot->>'issueId'")} and its.status = 'done') end`;

const ERROR = "concat_ws(': ', r.error_code, r.error)";

const ENDING = withUnpacked(
  "r.result_json",
  `json_build_array(
    case when length(${ERROR}) > 1000 then left(${ERROR}, 999) || '…' else nullif(${ERROR}, '') end,
    left(r.error_code, 200), left(j->>'errorFamily', 200),
    coalesce(j->'retryNotBefore', j->'transientRetryNotBefore'), ${SAYS_A_PERSON_STOPPED},
    ${ISSUE_DONE_AT})`,
);

/** Run `r` as a `RunRow`, given its issue's id. Names would be a third of a large sweep's bytes. */
export const run = (issue: string) => `json_build_array(
    r.id, r.agent_id, ${STATUS}, ${issue}, ${millis("r.created_at")},
    case when ${HAS_EXECUTED} then ${millis("r.started_at")} end,
    ${millis("r.last_output_at")}, ${millis("r.finished_at")}, ${TOKENS}, ${IS_WORDLESS},
    case when r.status = 'scheduled_retry' then ${millis("r.scheduled_retry_at")} end,
    case when r.status <> 'succeeded' and not ${IS_LIVE} then ${ENDING} end)`;

type Ending = [
  error: string | null,
  code: string | null,
  family: string | null,
  resetsAt: unknown,
  stoppedByPerson: boolean,
  issueDoneAt: number | null,
];

export type RunRow = [
  id: string,
  agent: string,
  status: string,
  issue: string | null,
  createdAt: number,
  startedAt: number | null,
  lastOutputAt: number | null,
  finishedAt: number | null,
  tokens: number,
  wordless: boolean,
  dueAt: number | null,
  ending: Ending | null,
];

const RUN_STATES = new Map<string, Types.RunState>([
  ["scheduled_retry", "scheduled"],
  ["queued", "queued"],
  ["running", "running"],
  ["succeeded", "succeeded"],
  ["failed", "failed"],
  ["timed_out", "failed"],
  ["interrupted", "failed"],
  ["cancelled", "cancelled"],
]);

export function toRun(row: RunRow): Types.Run {
  // prettier-ignore
  const [
    id, agent, status, issue, createdAt, startedAt, lastOutputAt, finishedAt, tokens, wordless, dueAt,
    ending,
  ] = row;
  const [error, code, family, resetsAt, stoppedByPerson, issueDoneAt = null] = ending ?? [];
  return {
    id,
    agent,
    issue: issue ?? undefined,
    state: RUN_STATES.get(status) ?? "unknown",
    createdAt: instant(createdAt),
    startedAt: optionalInstant(startedAt),
    lastOutputAt: optionalInstant(lastOutputAt),
    endedAt: optionalInstant(finishedAt),
    error: error ?? undefined,
    errorCode: code ?? undefined,
    errorFamily: family ?? undefined,
    resetsAt: readableInstant(resetsAt),
    stoppedByPerson: stoppedByPerson ?? false,
    wordless,
    dueAt: optionalInstant(dueAt),
    issueDoneAt: optionalInstant(issueDoneAt),
    tokens: toCount(tokens),
  };
}

/** Adapters report amounts, and nothing checks them on the way. */
export function toCount(amount: number, most = Number.MAX_SAFE_INTEGER): bigint {
  return BigInt(Math.min(Math.max(Math.round(amount), 0), most));
}

function readableInstant(time: unknown): bigint | undefined {
  if (typeof time !== "string" && typeof time !== "number") return undefined;
  return Number.isNaN(new Date(time).getTime()) ? undefined : instant(time);
}
