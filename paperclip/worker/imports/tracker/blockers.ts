/** Changing what blocks an issue, and Kiki's brakes. */

import type { Company } from "../../company.ts";
import { written } from "../../errors.ts";
import type { Served, Tracker } from "../../wit.ts";
import { instant, millis, uuid } from "../rows.ts";
import { BRAKE_ORIGIN, IS_VISIBLE } from "./fields.ts";

const BRAKES = `
  select i.id, i.origin_id as stops, ${millis("i.created_at")}::float8 as at
  from public.issues i
  where i.company_id = $1 and i.origin_kind = $2 and i.origin_id is not null
    and i.status = 'backlog' and i.assignee_agent_id is null and i.assignee_user_id is null
    and ${IS_VISIBLE}
  order by i.created_at`;

interface BrakeRow {
  id: string;
  stops: string;
  at: number;
}

type Blockers = Pick<typeof Tracker, "addBlocker" | "removeBlocker" | "createBrake" | "brakes">;

export function blockers(company: Company): Served<Blockers> {
  const { paperclip, id: companyId } = company;
  return {
    async addBlocker(id, blocker) {
      await written(paperclip.issues.relations.addBlockers(uuid(id), [uuid(blocker)], companyId));
    },

    async removeBlocker(id, blocker) {
      await written(
        paperclip.issues.relations.removeBlockers(uuid(id), [uuid(blocker)], companyId),
      );
    },

    async createBrake(stops, title, description) {
      const brake = {
        title,
        description,
        originKind: BRAKE_ORIGIN,
        originId: uuid(stops),
      } as const;
      return (await written(paperclip.issues.create({ ...brake, companyId, status: "backlog" })))
        .id;
    },

    async brakes() {
      const rows = await company.query<BrakeRow>(BRAKES, BRAKE_ORIGIN);
      return rows.map(({ id, stops, at }) => ({ id, stops, createdAt: instant(at) }));
    },
  };
}
