/** What a scripted agent has to work with during a run. */

import { apiAt } from "../api.ts";

interface RunContext {
  issueId?: string;
  wakeReason?: string;
}

export type Wake = Awaited<ReturnType<typeof wake>>;

export async function wake(data: unknown) {
  const given = (name: string) => process.env[`PAPERCLIP_${name}`] ?? "";
  const runId = given("RUN_ID");
  const api = apiAt(given("API_URL"), {
    authorization: `Bearer ${given("API_KEY")}`,
    "x-paperclip-run-id": runId,
  });
  const run = await api<{ contextSnapshot: RunContext }>("GET", `/heartbeat-runs/${runId}`);
  const { issueId = "", wakeReason = "" } = run.contextSnapshot;
  return {
    /** Paperclip's API, as this agent. */
    api,
    /** What came with the script, through JSON. */
    data,
    companyId: given("COMPANY_ID"),
    agentId: given("AGENT_ID"),
    runId,
    issueId,
    reason: wakeReason,
    comment: (body: string) => api("POST", `/issues/${issueId}/comments`, { body }),
    update: (fields: object) => api("PATCH", `/issues/${issueId}`, fields),
  };
}
