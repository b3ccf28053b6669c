/** An issue with its text, as proposals need it. */

import type { Issue } from "@paperclipai/plugin-sdk";
import type { Tracker } from "../../wit.ts";
import { instant } from "../rows.ts";
import { IS_VISIBLE, PROPOSAL_ORIGIN, toParty, toStatus } from "./fields.ts";

/** Its rows have the SDK's names. */
export const FILED = `
  select i.id, i.identifier, i.title, i.description, i.status, i.project_id as "projectId",
    i.assignee_agent_id as "assigneeAgentId", i.assignee_user_id as "assigneeUserId",
    i.origin_kind as "originKind", i.origin_id as "originId", i.created_at as "createdAt",
    i.created_by_agent_id as "createdByAgentId"
  from public.issues i where i.company_id = $1 and ${IS_VISIBLE}`;

export function toFiled(issue: Issue): Tracker.FiledIssue {
  return {
    id: issue.id,
    identifier: issue.identifier ?? issue.id,
    title: issue.title,
    description: issue.description ?? "",
    status: toStatus(issue.status),
    assignee: toParty(issue.assigneeAgentId, issue.assigneeUserId),
    project: issue.projectId ?? undefined,
    mark: issue.originKind === PROPOSAL_ORIGIN ? (issue.originId ?? "") : undefined,
    createdAt: instant(issue.createdAt),
  };
}
