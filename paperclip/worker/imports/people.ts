import type { Company } from "../company.ts";
import { HostFailure } from "../errors.ts";
import type { People, Served } from "../wit.ts";
import { isVisibleIssue } from "./privacy.ts";
import { uuid } from "./rows.ts";

const PLACE_OF_ISSUE = `
  select i.project_id as "projectId", i.parent_id as "parentIssueId" from public.issues i
  where i.company_id = $1 and i.id = $2 and ${isVisibleIssue("i")}`;

export function people(company: Company): Served<typeof People> {
  const { paperclip, id: companyId } = company;
  return {
    async mayAssign(userId, issueId, agent) {
      const [place] = await company.query<object>(PLACE_OF_ISSUE, uuid(issueId));
      if (!place) throw new HostFailure({ tag: "not-found" });
      const { allowed } = await paperclip.authorization.policies.previewAssignment({
        companyId,
        actor: { type: "board", userId },
        target: { ...place, issueId, assigneeAgentId: uuid(agent) },
      });
      return allowed;
    },
  };
}
