/** Who wrote comment `c`, and what agents last wrote. */

import type { Company } from "../../company.ts";
import type { Tracker } from "../../wit.ts";
import { COMPANY, idList, instant, LISTED_IDS, millis } from "../rows.ts";
import { HAS_FAILED, NO_WORDS, STATUS } from "../runs.ts";
import { IS_VISIBLE } from "./fields.ts";

// A comment that names a run is its agent's, whatever user it claims.
export const COMMENTING_AGENT = `coalesce(c.author_agent_id, c.derived_author_agent_id,
  (select r.agent_id from public.heartbeat_runs r
    where r.id = c.created_by_run_id and c.author_user_id is not null))`;

export const IS_BY_A_PERSON = `c.author_user_id is not null and c.author_agent_id is null
  and c.created_by_run_id is null and c.derived_author_agent_id is null`;

// For a run that it cancels, Paperclip posts its own reason in the agent's name.
const IS_REASON_FOR_CANCELLING = `((select r.error = c.body and ${STATUS} = 'cancelled'
  from public.heartbeat_runs r where r.id = c.created_by_run_id) is true)`;

export const HAS_WORDS = `(c.created_by_run_id is null
  or c.body not in ${NO_WORDS} and not ${IS_REASON_FOR_CANCELLING})`;

export const IS_OF_A_FAILED_RUN = `((select ${HAS_FAILED} from public.heartbeat_runs r
  where r.id = coalesce(c.created_by_run_id, c.derived_created_by_run_id)) is true)`;

const AGENT_COMMENTS = `
  select i.id as issue, c.agent, c.at, c.body, c.run_failed from public.issues i,
  lateral (
    select ${millis("c.created_at")}::float8 as at, ${IS_OF_A_FAILED_RUN} as run_failed,
      ${COMMENTING_AGENT} as agent,
      case when length(c.body) > 4000 then left(c.body, 2000) || '…' || right(c.body, 1999)
        else c.body end as body
    from public.issue_comments c
    where c.company_id = ${COMPANY} and c.issue_id = i.id and c.deleted_at is null
      and ${COMMENTING_AGENT} is not null and ${HAS_WORDS}
    order by c.created_at desc limit 5) c
  where i.company_id = ${COMPANY} and i.id = ${LISTED_IDS} and ${IS_VISIBLE}
  order by i.id, c.at desc`;

interface Row {
  issue: string;
  agent: string;
  at: number;
  body: string;
  run_failed: boolean;
}

export async function agentComments(company: Company, ids: string[]) {
  const rows = await company.query<Row>(AGENT_COMMENTS, idList(ids));
  return rows.map(({ issue, agent, at, body, run_failed }): Tracker.AgentComment => ({
    issue,
    by: agent,
    at: instant(at),
    body,
    runFailed: run_failed,
  }));
}
