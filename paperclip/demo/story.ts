/** The demo's chapters. Each line is said only once Paperclip or Slack shows it to be so. */

import { CLAUDE_MODELS } from "../sandbox/programs.ts";
import { until } from "../sandbox/wait.ts";
import { CHANNELS, PROPOSALS } from "./company.ts";
import type { Cast, Slack, Stage } from "./company.ts";
import { APPROVED_RULE } from "./history.ts";
import type { Narrator } from "./narrator.ts";
import {
  expiredLogin,
  fullContext,
  handOver,
  incidents,
  lostWake,
  usageLimit,
  USUAL_WAIT,
} from "./recovery.ts";

interface Status {
  proposals: { issueId: string; identifier: string; title: string; state: string }[];
  results: { total: { recoveries: number; wakes: number; wastedWakes: number } };
}

interface Profile {
  messages: number;
  conventions: { id: string; text: string }[];
  agents: { agentId: string; text: string; delivery: string }[];
}

export async function tellStory(cast: Cast, slack: Slack, narrator: Narrator) {
  const stage = { ...cast, slack, narrator, stallAfter: await settingsFor(cast, slack) };
  await stage.stallAfter(USUAL_WAIT);
  await lostWake(stage);
  await handOver(stage);
  await expiredLogin(stage);
  await fullContext(stage);
  await usageLimit(stage);
  await incidents(stage);
  await proposals(stage);
  await guidance(stage);
  await results(stage);
}

async function settingsFor({ company, noor }: Cast, slack: Slack) {
  const tokens = {
    botToken: await company.secret(slack.botToken),
    appToken: await company.secret(slack.appToken),
  };
  const settings = {
    paperclipUrl: company.paperclip.url,
    slack: {
      apiUrl: slack.apiUrl,
      alertChannel: CHANNELS.alerts,
      responders: [slack.userIds.alice],
      ...tokens,
    },
    proposals: {
      enabled: true,
      poAgentId: "Pia",
      projectId: "Shop",
      assigneeAgentId: "Ada",
      channel: CHANNELS.proposals,
      approvers: [slack.userIds.alice],
    },
    signals: { enabled: true, channels: [CHANNELS.team] },
    guidance: { enabled: true },
  };
  const fallbacks = [{ agentId: noor.id, model: CLAUDE_MODELS.spare }];
  const reaper = { mode: "act", stageWarnAfter: "7d", fallbacks };
  return (stallAfter: string) =>
    company.configure({ ...settings, reaper: { ...reaper, stallAfter } });
}

async function proposals({ company, slack, narrator }: Stage) {
  narrator.chapter("7. Maintenance, approved with a reaction");
  const find = async ({ title }: { title: string }) =>
    (await company.status<Status>()).proposals.find((proposal) => proposal.title === title);
  const postOf = async ({ title }: { title: string }) =>
    (await slack.history(CHANNELS.proposals)).find(({ text }) => text.includes(title));
  const posted = (proposal: { title: string }) =>
    company.runJobUntil("proposals", `"${proposal.title}" is posted`, () => postOf(proposal));
  const decided = (proposal: { title: string }, state: string) =>
    until(`"${proposal.title}" is ${state}`, async () => {
      const found = await find(proposal);
      return found?.state === state && found;
    });

  // The schedule may have asked Pia already.
  if (!(await find(PROPOSALS.approved))) await company.runJob("maintenance");
  await posted(PROPOSALS.waiting);
  const [toApprove, toReject] = [
    await posted(PROPOSALS.approved),
    await posted(PROPOSALS.rejected),
  ];
  narrator.say(
    "Kiki asked Pia, the product owner, to read the project. Three proposals are in #proposals:",
  );
  narrator.quote(toApprove.text);

  await until("Socket Mode is open", slack.socket.isOpen);
  await slack.react("alice", CHANNELS.proposals, toApprove.ts, "white_check_mark");
  narrator.say("alice reacts with :white_check_mark: in the Slack stand-in.");
  const { issueId, identifier } = await decided(PROPOSALS.approved, "approved");
  await until(
    "Ada has done it",
    async () => (await company.reread({ id: issueId })).status === "done",
  );
  narrator.say(`Kiki moved ${identifier} to todo and woke Ada, who finished it. The thread says:`);
  const notice = await until(
    "the thread has a notice",
    async () => (await slack.thread(CHANNELS.proposals, toApprove.ts))[1],
  );
  narrator.quote(notice.text);

  await slack.post("alice", CHANNELS.proposals, "The warehouse app still reads it.", toReject.ts);
  await slack.react("alice", CHANNELS.proposals, toReject.ts, "x");
  narrator.say(
    `alice rejects ${(await decided(PROPOSALS.rejected, "rejected")).identifier}, with a reason. The third waits.`,
  );
}

async function guidance({ company, quinn, narrator }: Stage) {
  narrator.chapter("8. Slack history becomes guidance");
  const profile = () => company.route<Profile>("GET", "/profile");
  const rule = await company.runJobUntil("signals", "Kiki has found the rule", async () =>
    (await profile()).conventions.find(({ text }) => text === APPROVED_RULE),
  );
  const { messages, conventions } = await profile();
  narrator.say(
    `In ${messages} messages Kiki found ${conventions.length} candidates for a rule. The board approves one.`,
  );
  await company.route("POST", "/conventions/review", { id: rule.id, action: "approve" });
  const delivered = await until("Quinn has the guidance", async () =>
    (await profile()).agents.find(
      ({ agentId, delivery, text }) =>
        agentId === quinn.id && delivery === "delivered" && text.includes(APPROVED_RULE),
    ),
  );
  await company.issue("Add a column for gift notes", { status: "todo", assigneeAgentId: quinn.id });
  await until("Quinn's model is told", () =>
    quinn.model.questions.some(({ prompt }) => prompt.includes(delivered.text)),
  );
  narrator.say("On Quinn's next issue, Codex tells its model:");
  narrator.quote(delivered.text);
}

async function results({ company, narrator }: Stage) {
  narrator.chapter("9. Results");
  const { recoveries, wakes, wastedWakes } = await company.runJobUntil(
    "heartbeat",
    "the recoveries are counted",
    async () => {
      const { total } = (await company.status<Status>()).results;
      return total.recoveries >= 2 && total;
    },
  );
  narrator.say(
    `${recoveries} stalls recovered, with ${wakes} wakes, of which ${wastedWakes} were wasted.`,
  );
}
