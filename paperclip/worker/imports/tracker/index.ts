import type { Issue } from "@paperclipai/plugin-sdk";
import type { Company } from "../../company.ts";
import { refused, woken, written } from "../../errors.ts";
import type { Served, Tracker } from "../../wit.ts";
import { uuid } from "../rows.ts";
import { runsById } from "./billed-runs.ts";
import { blockers } from "./blockers.ts";
import { agentComments } from "./comments.ts";
import { PROPOSAL_ORIGIN, toParty, toStatus } from "./fields.ts";
import { FILED, toFiled } from "./filed.ts";
import { readHistory } from "./history.ts";
import { concealed, issuesById, openIssues, visibleIds } from "./issues.ts";
import { setOverride } from "./overrides.ts";

const MARKED = `${FILED} and i.origin_kind = $2 order by i.created_at`;
const FROM_RUN = `${FILED} and i.origin_run_id = $2 and i.created_by_agent_id is not null
  order by i.created_at`;

export function tracker(company: Company): Served<Omit<typeof Tracker, "readAhead">> {
  const { paperclip, id: companyId } = company;
  const originKind = PROPOSAL_ORIGIN;

  return {
    openIssues: (runsSince) => openIssues(company, runsSince),
    issues: (ids, runsSince) => issuesById(company, ids, runsSince),
    visible: (ids) => visibleIds(company, ids),
    concealed: (identifiers) => concealed(company, identifiers),
    agentComments: (ids) => agentComments(company, ids),
    readHistory: (id) => readHistory(company, uuid(id)),
    runs: (ids) => runsById(company, ids),
    ...blockers(company),

    async filedIssues(origin) {
      const [sql, value] = origin.tag === "marked" ? [MARKED, originKind] : [FROM_RUN, origin.val];
      return (await company.query<Issue>(sql, value)).map(toFiled);
    },

    async create({ title, description, project, mark }) {
      const issue = { title, description, projectId: uuid(project), originKind, originId: mark };
      return toFiled(
        await written(paperclip.issues.create({ ...issue, companyId, status: "backlog" })),
      );
    },

    async update(id, { status, assignee, project, mark }) {
      if (status === "unknown") throw refused("An issue cannot be moved to an unknown status");
      const patch = {
        ...(status && { status: status.replace("-", "_") as Issue["status"] }),
        ...(assignee && { assigneeAgentId: uuid(assignee), assigneeUserId: null }),
        ...(project && { projectId: uuid(project) }),
        ...(mark !== undefined && { originKind, originId: mark }),
      };
      // The SDK's type leaves out `statusVersion`, which the server sends.
      const updated = await written(paperclip.issues.update(uuid(id), patch, companyId));
      const issue = updated as Issue & { statusVersion: number };
      return {
        status: toStatus(issue.status),
        statusVersion: issue.statusVersion,
        assignee: toParty(issue.assigneeAgentId, issue.assigneeUserId),
      };
    },

    setOverride: (id, key, value) => setOverride(company, uuid(id), key, value),

    async comment(id, body) {
      await written(paperclip.issues.createComment(uuid(id), body, companyId));
    },

    async commentAs(id, actorUserId, body) {
      await written(paperclip.issues.createComment(uuid(id), body, companyId, { actorUserId }));
    },

    async wake(id, reason) {
      const wake = await woken(paperclip.issues.requestWakeup(uuid(id), companyId, { reason }));
      return wake.runId ?? undefined;
    },

    async logActivity(about, message) {
      const entity = about === undefined ? {} : { entityType: "issue", entityId: about };
      await written(paperclip.activity.log({ companyId, message, ...entity }));
    },
  };
}
