/** What people wrote on agents' issues. */

import type { Company } from "../company.ts";
import type { Comments, Served } from "../wit.ts";
import { COMPANY, instant, millis, timeAt } from "./rows.ts";
import { COMMENTING_AGENT, IS_BY_A_PERSON } from "./tracker/comments.ts";
import { IS_VISIBLE } from "./tracker/fields.ts";

// `offset 0` keeps the costly conditions to the rows that are taken.
const BY_PEOPLE = `
  select said.id, said.at, i.id as issue, coalesce(i.identifier, i.id::text) as identifier,
    addressed.agent, left(said.body, 8000) as body
  from (
    select c.id, c.issue_id, c.created_at, c.body, ${millis("c.created_at")}::float8 as at
    from public.issue_comments c
    where c.company_id = ${COMPANY} and c.created_at >= ${timeAt("$2")}
      and (${millis("c.created_at")}, c.id::text) > ($3::float8, $4::text)
      and c.deleted_at is null and ${IS_BY_A_PERSON}
    order by at, c.id::text offset 0) said
  join public.issues i on i.id = said.issue_id and i.company_id = ${COMPANY},
  lateral (select coalesce(i.assignee_agent_id, (
    select ${COMMENTING_AGENT} from public.issue_comments c
    where c.company_id = ${COMPANY} and c.issue_id = i.id and c.created_at < said.created_at
      and ${COMMENTING_AGENT} is not null
    order by c.created_at desc limit 1)) as agent) addressed
  where addressed.agent is not null and ${IS_VISIBLE}
  order by said.at, said.id::text limit $5::int`;

type Row = Omit<Comments.Comment, "at"> & { at: number };

export function comments(company: Company): Served<typeof Comments> {
  return {
    async byPeople(after, limit) {
      const at = String(after.at);
      const rows = await company.query<Row>(BY_PEOPLE, at, at, after.id, String(limit));
      return rows.map((row) => ({ ...row, at: instant(row.at) }));
    },
  };
}
