/** What people wrote on agents' issues. */

import type { Company } from "../company.ts";
import type { Comments, Served } from "../wit.ts";
import { COMPANY, idList, instant, LISTED_IDS, millis, timeAt, uuid } from "./rows.ts";
import { COMMENTING_AGENT, IS_BY_A_PERSON } from "./tracker/comments.ts";
import { IS_VISIBLE } from "./tracker/fields.ts";

// `offset 0` keeps the costly conditions, and the bodies, to the rows that are taken.
const byPeople = (condition: string, order: "asc" | "desc", characters: number) => `
  select said.id, ${millis("said.created_at")}::float8 as at, i.id as issue,
    coalesce(i.identifier, i.id::text) as identifier, addressed.agent,
    (select left(c.body, ${characters}) from public.issue_comments c where c.id = said.id) as body
  from (
    select c.id, c.issue_id, c.created_at, date_trunc('milliseconds', c.created_at) as at
    from public.issue_comments c
    where c.company_id = ${COMPANY} and ${condition} and c.deleted_at is null and ${IS_BY_A_PERSON}
    order by at ${order}, c.id ${order} offset 0) said
  join public.issues i on i.id = said.issue_id and i.company_id = ${COMPANY},
  lateral (select coalesce(i.assignee_agent_id, (
    select ${COMMENTING_AGENT} from public.issue_comments c
    where c.company_id = ${COMPANY} and c.issue_id = i.id and c.created_at < said.created_at
      and ${COMMENTING_AGENT} is not null
    order by c.created_at desc limit 1)) as agent) addressed
  where addressed.agent is not null and ${IS_VISIBLE}
  order by said.at ${order}, said.id ${order}`;

const SINCE = `c.created_at >= ${timeAt("$2")}`;
const IS_LATER = `(${millis("c.created_at")}, c.id::text) > ($3::float8, $4::text)`;

const AFTER = `${byPeople(`${SINCE} and ${IS_LATER}`, "asc", 8000)} limit $5::int`;
const LATEST = `${byPeople(SINCE, "desc", 200)} limit $3::int`;
const LATEST_OF_ISSUE = `${byPeople(`${SINCE} and c.issue_id = $4::uuid`, "desc", 200)} limit $3::int`;
const WITH_IDS = byPeople(`c.id = ${LISTED_IDS}`, "asc", 8000);

const EXCHANGES = `
  select said.id as comment, i.title, (
    select right(c.body, 400) from public.issue_comments c
    where c.company_id = ${COMPANY} and c.issue_id = i.id and c.created_at < said.created_at
      and c.deleted_at is null
    order by c.created_at desc limit 1) as before
  from public.issue_comments said join public.issues i on i.id = said.issue_id
  where said.company_id = ${COMPANY} and said.id = ${LISTED_IDS} and said.deleted_at is null
    and ${IS_VISIBLE}`;

type Row = Omit<Comments.Comment, "at"> & { at: number };
type ExchangeRow = Omit<Comments.Exchange, "before"> & { before: string | null };

export function comments(company: Company): Served<typeof Comments> {
  async function read(sql: string, ...values: string[]) {
    const rows = await company.query<Row>(sql, ...values);
    return rows.map((row) => ({ ...row, at: instant(row.at) }));
  }

  return {
    byPeople: ({ at, id }, limit) => read(AFTER, String(at), String(at), id, String(limit)),

    latest: (since, issue, limit) =>
      issue === undefined
        ? read(LATEST, String(since), String(limit))
        : read(LATEST_OF_ISSUE, String(since), String(limit), uuid(issue)),

    withIds: (ids) => read(WITH_IDS, idList(ids)),

    async exchanges(ids) {
      const rows = await company.query<ExchangeRow>(EXCHANGES, idList(ids));
      return rows.map((row) => ({ ...row, before: row.before ?? undefined }));
    },
  };
}
