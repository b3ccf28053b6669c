/** The time to a queued run, from the start of a sweep and from a reaction in Slack. */

import assert from "node:assert/strict";
import type { Script } from "../sandbox/agents.ts";
import type { Company } from "../sandbox/company.ts";
import type { Paperclip } from "../sandbox/paperclip.ts";
import { startSlack } from "../sandbox/slack.ts";
import { withSocketMode } from "../sandbox/socket-mode.ts";
import { until } from "../sandbox/wait.ts";

const ROUNDS = 9;

type Slack = Awaited<ReturnType<typeof withSocketMode>>;

interface Status {
  proposals: { issueId: string; title: string }[];
}

export async function measureLatencies(paperclip: Paperclip) {
  const decision = await fromSweeps(await paperclip.createCompany("Stalls"));
  const slack = await withSocketMode(await startSlack({ people: ["alice"], channels: ["work"] }));
  try {
    const reaction = await fromReactions(await paperclip.createCompany("Proposals"), slack);
    return { decision, reaction };
  } finally {
    await slack.stop();
  }
}

async function fromSweeps(company: Company) {
  const ada = await company.agent("Ada", { onWake: "finishes" });
  await company.configure({ reaper: { mode: "act" } });
  await company.runJob("heartbeat");
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const issue = await company.stalledIssue(`Stall ${round}`, ada);
    await company.backdate(issue, "1 hour");
    const start = Date.now();
    await company.runJob("heartbeat");
    times.push((await queuedAt(company, issue)) - start);
  }
  await company.archive();
  return times;
}

const proposes: Script = async ({ api, companyId, data }) => {
  for (const path of data as string[]) {
    const proposal = { companyId, title: `Tidy ${path}`, rationale: "Untidy.", paths: [path] };
    await api("POST", "/plugins/kiki/api/proposals", proposal);
  }
};

async function fromReactions(company: Company, slack: Slack) {
  const paths = Array.from({ length: ROUNDS }, (_, round) => `part-${round}.rs`);
  await company.project("Shop", Object.fromEntries(paths.map((path) => [path, ""])));
  await company.agent("Pia", { onWake: proposes, data: paths });
  await company.agent("Ada", { onWake: "finishes" });
  await company.configure({
    slack: {
      apiUrl: slack.apiUrl,
      botToken: await company.secret(slack.botToken),
      appToken: await company.secret(slack.appToken),
    },
    proposals: {
      enabled: true,
      poAgentId: "Pia",
      projectId: "Shop",
      channel: "work",
      approvers: [slack.userIds.alice],
      assigneeAgentId: "Ada",
      maxOpen: ROUNDS,
    },
  });
  await company.runJob("maintenance");
  const posts = await company.runJobUntil("proposals", "all are posted", async () => {
    const history = await slack.history("work");
    return history.length === ROUNDS && history;
  });
  await until("the socket is open", slack.socket.isOpen);

  const times = [];
  for (const { issueId, title } of (await company.status<Status>()).proposals) {
    const post = posts.find(({ text }) => text.includes(title));
    assert.ok(post, `${title} was not posted`);
    const start = Date.now();
    await slack.react("alice", "work", post.ts, "white_check_mark");
    times.push((await queuedAt(company, { id: issueId })) - start);
  }
  return times;
}

/** When Paperclip logged Kiki's wake, which it does once the run is queued. Waits for that run. */
async function queuedAt(company: Company, issue: { id: string }) {
  const wake = await until("Kiki wakes the assignee", async () =>
    (await company.kikiActivity(issue)).find(
      ({ action }) => action === "issue.assignment_wakeup_requested",
    ),
  );
  await until("the run has succeeded", async () =>
    (await company.runs(issue)).some(
      ({ id, status }) => id === wake.details.runId && status === "succeeded",
    ),
  );
  return wake.createdAt.getTime();
}
