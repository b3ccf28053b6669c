/**
 * Private work, which Paperclip has from 2026.1023. Its SDK hides that from a plugin and SQL does
 * not, so every query on issues, projects or runs takes a condition from here. Whatever cannot be
 * shown to be open is private.
 */

import { asUuid, column, COMPANY } from "./rows.ts";

/** One row of nulls, under the names of the columns that issues and projects have. */
export const COLUMNS = `select i.*, p.* from (select 1) one
  left join public.issues i on false left join public.projects p on false`;

export const isPrivacyColumn = (name: string) => /^(visibility$|privacy_)/.test(name);

/** A condition that applies only if Paperclip has private work. See `withPrivacy`. */
const ifPrivacy = (condition: string) => `«${condition}»`;

export const dependsOnPrivacy = (sql: string) => sql.includes("«");

/** The query as Postgres gets it. The conditions are long, and even to parse them takes time. */
export function withPrivacy(sql: string, hasPrivacy: boolean): string {
  const resolved = sql.replaceAll(/«([^«»]*)»/g, hasPrivacy ? "($1)" : "true");
  return resolved === sql ? sql : withPrivacy(resolved, hasPrivacy);
}

const visibility = (row: string) => column(row, "visibility", "'open'::text");
const privacyRoot = (issue: string) => column(issue, "privacy_root_issue_id", "null::uuid");
const privacyParent = (issue: string) => column(issue, "privacy_parent_issue_id", "null::uuid");

export const isOpenProject = (project: string) =>
  ifPrivacy(`(${visibility(project)} = 'open') is true`);

const OPEN_PROJECTS = `(select p.id from public.projects p
  where p.company_id = ${COMPANY} and ${isOpenProject("p")})`;

const isOpenItself = (issue: string) => `(${visibility(issue)} = 'open'
  and (${issue}.project_id is null or ${issue}.project_id in ${OPEN_PROJECTS})) is true`;

// An object with their ids as keys, a generation at a time. Postgres works it out once, and only if
// it meets an issue that has an ancestor.
const PRIVATE_BY_DESCENT = `(
  with recursive
    link as (
      select * from (
        select heir.id, unnest(array[${privacyRoot("heir")}, ${privacyParent("heir")}]) as above
        from public.issues heir where heir.company_id = ${COMPANY}) link
      where above is not null),
    generation(ids) as (
      select array(select distinct link.id from link where not exists (
        select from public.issues elder
        where elder.id = link.above and elder.company_id = ${COMPANY} and ${isOpenItself("elder")}))
      union
      select array(select distinct id from link where above in (select unnest(ids)) order by id)
      from generation)
  select coalesce(jsonb_object_agg(id, true), '{}') from generation, unnest(ids) id)`;

export const isOpenIssue = (issue: string) =>
  ifPrivacy(`${isOpenItself(issue)} and (
    coalesce(${privacyRoot(issue)}, ${privacyParent(issue)}) is null
    or not ${PRIVATE_BY_DESCENT} ? ${issue}.id::text)`);

/** Whether the issue exists for Kiki: it is not hidden, a chat with an agent, or private. */
export const isVisibleIssue = (issue: string) => `(
  ${issue}.hidden_at is null and ${issue}.harness_kind is null
  and ${column(issue, "conversation_agent_id", "null::uuid")} is null and ${isOpenIssue(issue)})`;

/** The id, as text, of the issue that run `r` is tied to. */
export const RUN_ISSUE = `coalesce(${column("r", "issue_id", "null::uuid")}::text,
  r.context_snapshot->>'issueId')`;

/**
 * Whether run `r` is on a visible issue, or on none. The run of a deleted issue keeps its scope and
 * loses its issue.
 */
export const IS_VISIBLE_RUN = `case
  when ${RUN_ISSUE} is not null then (
    select ${isVisibleIssue("its")} from public.issues its where its.id = ${asUuid(RUN_ISSUE)})
  else ${ifPrivacy(`${column("r", "scope_kind", "null::text")} is distinct from 'issue' and (
    r.context_snapshot->>'projectId' is null
    or ${asUuid("r.context_snapshot->>'projectId'")} in ${OPEN_PROJECTS})`)} end`;
