/** Where an agent runs. A plugin cannot read environments, but each run names its own. */

import type { Company } from "../company.ts";
import { HostFailure } from "../errors.ts";
import { COMPANY, uuid } from "./rows.ts";

const LATEST_ENVIRONMENT = `
  select a.default_environment_id as assigned, latest.id, latest.driver
  from public.agents a left join lateral (
    select environment->>'id' as id, environment->>'driver' as driver
    from (
      select r.context_snapshot->'paperclipEnvironment' as environment, r.started_at
      from public.heartbeat_runs r
      where r.company_id = ${COMPANY} and r.agent_id = a.id and r.started_at is not null
      order by r.started_at desc limit 20) runs
    where environment is not null order by started_at desc limit 1) latest on true
  where a.company_id = $1 and a.id = $2`;

type Row = Record<"assigned" | "id" | "driver", string | null>;

export async function runsOnServer(company: Company, agent: string) {
  const [row] = await company.query<Row>(LATEST_ENVIRONMENT, uuid(agent));
  if (!row) throw new HostFailure({ tag: "not-found" });
  if (row.assigned !== null && row.assigned !== row.id) return undefined;
  return (row.driver ?? "local") === "local";
}
