/** What a scripted agent has to work with during a run. */

import { apiAt } from "../api.ts";

interface RunContext {
  issueId?: string;
  wakeReason?: string;
  paperclipAgentMessage?: { text: string };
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
  const { issueId = "", wakeReason = "", paperclipAgentMessage } = run.contextSnapshot;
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
    /** The text that the agent was invoked with, if it was. */
    prompt: paperclipAgentMessage?.text,
    comment: (body: string) => api("POST", `/issues/${issueId}/comments`, { body }),
    /** Bills this run, as a model's adapter would. */
    spend: (costCents: number) =>
      api("POST", `/companies/${given("COMPANY_ID")}/cost-events`, {
        ...{ agentId: given("AGENT_ID"), heartbeatRunId: runId, provider: "script", model: "none" },
        ...{ costCents, occurredAt: new Date().toISOString() },
      }),
    update: (fields: object) => api("PATCH", `/issues/${issueId}`, fields),
  };
}
