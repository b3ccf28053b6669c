// Kills Kiki's worker in the middle of a write. A trigger holds the write until the worker is dead,
// so Paperclip carries it out and Kiki never hears the answer.

import { until } from "./own.js";

const WRITES = {
  fix: (id) => `insert or update on plugin_state for each row
    when (new.scope_id = '${id}' and new.state_key = 'mends')`,
  override: (id) => `update on issues for each row when (new.company_id = '${id}'
    and new.assignee_adapter_overrides is distinct from old.assignee_adapter_overrides)`,
  wake: (id) => `insert on agent_wakeup_requests for each row
    when (new.company_id = '${id}' and new.payload->>'pluginKey' = 'kiki')`,
};

// A sequence is seen across transactions. It is 1 at first, 2 while a write is held, and then more.
const HOLD = `create function kills.hold() returns trigger language plpgsql as $$
  begin
    perform nextval('kills.stage');
    for tries in 1..6000 loop
      exit when (select last_value from kills.stage) > 2;
      perform pg_sleep(0.01);
    end loop;
    return null;
  end $$`;

/** Sweeps until Kiki next writes a `fix`, an `override` or a `wake`, and kills the worker there. */
export async function killAtNext({ paperclip, id }, write) {
  const clear = () => paperclip.sql("drop schema kills cascade");
  const isHeld = async () =>
    (await paperclip.sql("select from kills.stage where last_value = 2")).length > 0;
  await paperclip.sql("create schema kills");
  let sweep;
  try {
    await paperclip.sql("create sequence kills.stage");
    await paperclip.sql("select nextval('kills.stage')");
    await paperclip.sql(HOLD);
    await paperclip.sql(
      `create trigger hold after ${WRITES[write](id)} execute function kills.hold()`,
    );
    await until(`Kiki writes its ${write}`, async () => {
      if (await isHeld()) return true;
      sweep ??= paperclip.kiki.runJob("heartbeat").finally(() => (sweep = undefined));
    });
    await paperclip.kiki.killWorker(() => paperclip.sql("select nextval('kills.stage')"));
    await sweep;
  } finally {
    await clear();
  }
}

/** Moves an issue's past, and every time that Kiki has stored, back by so many minutes. */
export async function skipAhead(company, issue, minutes) {
  const { paperclip, id } = company;
  await company.backdate(issue, `${minutes} minutes`);
  const stored = "select id, value_json->>'text' as text from plugin_state where scope_id = $1";
  for (const row of await paperclip.sql(stored, id)) {
    await paperclip.sql(
      "update plugin_state set value_json = jsonb_build_object('text', $2::text) where id = $1",
      row.id,
      row.text.replace(/\b\d{13}\b/g, (milliseconds) => milliseconds - minutes * 60_000),
    );
  }
}
