/** Which issues lie under a hold on a tree. A plugin may not read Paperclip's table of holds. */

import type { Company } from "../../company.ts";
import type { Tracker } from "../../wit.ts";
import { COMPANY, idList, LISTED_IDS } from "../rows.ts";

// Paperclip looks 100 levels up. The nearest root comes last.
const TREES = `
  with recursive tree as (
    select i.id as root, i.id, 0 as depth from public.issues i
    where i.company_id = ${COMPANY} and i.id = ${LISTED_IDS}
    union all
    select tree.root, unnest(array(select i.id from public.issues i
      where i.company_id = ${COMPANY} and i.parent_id = tree.id)), tree.depth + 1
    from tree where tree.depth < 99)
  select root, id from tree order by depth desc`;

/** The nearest hold above each held issue, by issue. */
export async function treeHolds(company: Company): Promise<Map<string, Tracker.TreeHold>> {
  const { pauses, resumptions } = company.activity;
  const [oldest] = pauses.current();
  if (!oldest) return new Map();
  const later = resumptions.current().filter(({ at }) => at > oldest.at);
  const roots = [...pauses.current(), ...later].map(({ issue }) => issue);
  const members = await company.query<{ root: string; id: string }>(TREES, idList(roots));

  for (const resumption of later) {
    const tree = new Set(members.flatMap(({ root, id }) => (root === resumption.issue ? id : [])));
    for (const { id, issue, at } of pauses.current()) {
      if (at < resumption.at && tree.has(issue)) pauses.end(id);
    }
  }
  const byRoot = new Map(pauses.current().map(({ id, issue }) => [issue, { id, root: issue }]));
  const held = new Map<string, Tracker.TreeHold>();
  for (const { root, id } of members) {
    const hold = byRoot.get(root);
    if (hold) held.set(id, hold);
  }
  return held;
}
