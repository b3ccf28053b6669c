// Private work, as Paperclip has it from 2026.1023.

const COLUMNS = {
  issues: {
    visibility: "text default 'open'",
    privacy_root_issue_id: "uuid",
    privacy_parent_issue_id: "uuid",
  },
  projects: { visibility: "text default 'open'" },
  heartbeat_runs: { issue_id: "uuid", scope_kind: "text" },
};

/** Adds its columns to the database for one test, and returns what sets them on a row. */
export async function withPrivacy(t, paperclip) {
  async function alter(change) {
    for (const [table, columns] of Object.entries(COLUMNS)) {
      await paperclip.sql(`alter table ${table} ${Object.entries(columns).map(change).join()}`);
    }
  }
  t.after(() => alter(([name]) => `drop column if exists ${name}`));
  await alter(([name, type]) => `add column if not exists ${name} ${type}`);
  return (table, { id }, column, value) =>
    paperclip.sql(`update ${table} set ${column} = $2 where id = $1`, id, value);
}
