/** What goes wrong on the bad day, and the best that Paperclip's own screens can do about each. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Script } from "../../sandbox/agents.ts";
import type { Company } from "../../sandbox/company.ts";
import { until } from "../../sandbox/wait.ts";

interface HasId {
  id: string;
}

export interface Trouble {
  name: string;
  issues: HasId[];
  /** One action that neither side's screens offer. */
  fixOutside?: () => void;
  /** One action in Paperclip, on the cause. An issue that then lies idle needs one more. */
  fixByHand?: () => Promise<unknown>;
  /** What a person would type or choose, if a remedy asks. */
  given?: { text?: string; agentId?: string };
}

const ANSWER = "Use the cerulean one.";

/** Until a person or a plugin wakes it. Paperclip's own follow-ups get the same words. */
const saysDone: Script = ({ reason, say, update }) =>
  /^kiki: |^issue_(commented|reopened|status)/.test(reason)
    ? update({ status: "done" })
    : say("Done. The export now uses the new queue.");

const asks: Script = ({ told, data, say, update }) =>
  told.includes(String(data))
    ? update({ status: "done" })
    : say("Should the banner use the cerulean or the crimson logo?");

const passesItOn: Script = async ({ data, update }) => {
  await new Promise((resolve) => setTimeout(resolve, 5_000));
  await update({ assigneeAgentId: data, comment: "This is yours, I think." });
};

async function times<Value>(count: number, make: (number: number) => Promise<Value>) {
  const made = [];
  for (let number = 1; number <= count; number++) made.push(await make(number));
  return made;
}

const assign = (company: Company, title: string, { id }: HasId) =>
  company.issue(title, { status: "todo", assigneeAgentId: id });

const comment = ({ api }: Company, { id }: HasId, fields: object) =>
  api("POST", `/issues/${id}/comments`, fields);

export const TROUBLES: ((company: Company) => Promise<Trouble>)[] = [
  async (company) => {
    const ada = await company.agent("Ada", { onWake: "finishes" });
    return {
      name: "Lost wakes",
      issues: await times(3, (n) => company.stalledIssue(`Lost ${n}`, ada)),
    };
  },

  async (company) => {
    const issue = await assign(
      company,
      "Move the export",
      await company.agent("Ben", { onWake: saysDone }),
    );
    const fixByHand = () => company.api("PATCH", `/issues/${issue.id}`, { status: "done" });
    return { name: "Said done, left open", issues: [issue], fixByHand };
  },

  async (company) => {
    const issue = await assign(
      company,
      "Make the banner",
      await company.agent("Cleo", { onWake: asks, data: ANSWER }),
    );
    const fixByHand = () => comment(company, issue, { body: ANSWER });
    return { name: "Question in a comment", issues: [issue], fixByHand, given: { text: ANSWER } };
  },

  async (company) => {
    const agents = await times(3, (n) => company.agent(`Dev ${n}`, { onWake: "needsLogin" }));
    const issues = [];
    for (const agent of agents) issues.push(await assign(company, `Work of ${agent.name}`, agent));
    const fixOutside = () => {
      for (const agent of agents) agent.behave("finishes");
    };
    return { name: "Shared login expired", issues, fixOutside };
  },

  async (company) => {
    const eve = await company.agent("Eve", { onWake: "hangs" });
    const issue = await assign(company, "Run the migration", eve);
    await until("Eve hangs", () => eve.prompts().length);
    eve.behave("finishes");
    const fixByHand = () => comment(company, issue, { body: "Try again.", interrupt: true });
    return { name: "Hung run", issues: [issue], fixByHand };
  },

  async (company) => {
    const gus = await company.agent("Gus", { onWake: "finishes" });
    await company.api("POST", `/agents/${gus.id}/pause`);
    const issues = await times(5, (n) => company.stalledIssue(`Held ${n}`, gus));
    return {
      name: "Paused agent",
      issues,
      fixByHand: () => company.api("POST", `/agents/${gus.id}/resume`),
    };
  },

  async (company) => {
    const hal = await company.agent("Hal", { onWake: "finishes" });
    const blocker = await company.issue("Choose a carrier");
    const issue = await company.stalledIssue("Show delivery dates", hal, {
      status: "todo",
      blockedByIssueIds: [blocker.id],
    });
    await company.api("PATCH", `/issues/${blocker.id}`, { status: "cancelled" });
    const fixByHand = () => company.api("PATCH", `/issues/${issue.id}`, { blockedByIssueIds: [] });
    return { name: "Cancelled blocker", issues: [issue], fixByHand };
  },

  async (company) => {
    const ida = await company.agent("Ida");
    const jo = await company.agent("Jo", { onWake: passesItOn, data: ida.id });
    ida.behave(passesItOn, jo.id);
    const lin = await company.agent("Lin", { onWake: "finishes" });
    const agentId = lin.id;
    const issue = await assign(company, "Whose is the outage page?", ida);
    // The live run can pass the issue on just after the person has. All their tries count as one.
    const reassign = () =>
      company.api("PATCH", `/issues/${issue.id}`, { assigneeAgentId: agentId });
    const fixByHand = () =>
      until("Lin has it", () =>
        reassign()
          .then(() => sleep(10_000))
          .then(() => lin.prompts().length),
      );
    return { name: "Passed back and forth", issues: [issue], fixByHand, given: { agentId } };
  },
];
