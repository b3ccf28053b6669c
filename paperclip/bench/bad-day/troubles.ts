/** What goes wrong in the night, and the best that Paperclip's own screens can do about each. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Issue } from "@paperclipai/shared";
import type { Company } from "../../sandbox/company.ts";
import {
  finishes,
  onlyOn,
  outgrows,
  refuses,
  runs,
  updateIssue,
} from "../../sandbox/model/minds.ts";
import type { Mind } from "../../sandbox/model/minds.ts";
import { Model } from "../../sandbox/model/model.ts";
import { CLAUDE_MODELS } from "../../sandbox/programs.ts";
import type { Program } from "../../sandbox/programs.ts";
import { until } from "../../sandbox/wait.ts";

export interface HasId {
  id: string;
}

export interface Trouble {
  name: string;
  issues: Pick<Issue, "id" | "assigneeAgentId" | "createdAt">[];
  /** One action that no side's screens offer. */
  fixOutside?: () => void;
  /** Each is one action in Paperclip, on the cause. An issue that then lies idle needs one more. */
  fixesByHand?: (() => Promise<unknown>)[];
  /** What a person would type or choose, if a remedy asks. */
  given?: { text?: string; agentId?: string };
}

const ANSWER = "Use the cerulean one.";
const A_DAY_IN_SECONDS = 86_400;

const asks: Mind = (question) =>
  question.transcript.includes(ANSWER)
    ? finishes(question)
    : { say: "Should the banner use the cerulean or the crimson logo?" };

const passesTo = ({ id }: HasId) =>
  runs(() => [updateIssue({ assigneeAgentId: id, comment: "This is yours, I think." })]);

/** The first run gets no answer, however often it asks. */
function hangsOnce(): Mind {
  let first: string | undefined;
  return (question) =>
    question.prompt === (first ??= question.prompt) ? "stalls" : finishes(question);
}

/** Each agent has an account of its own. */
async function hire(company: Company, name: string, program: Program, mind = finishes) {
  const adapterConfig = program === "Codex" ? {} : { model: CLAUDE_MODELS.usual };
  return company.realAgent(name, program, { model: await Model.start(mind), adapterConfig });
}

async function times<Value>(count: number, make: (number: number) => Promise<Value>) {
  const made = [];
  for (let number = 1; number <= count; number++) made.push(await make(number));
  return made;
}

const assign = (company: Company, title: string, { id }: HasId) =>
  company.issue(title, { status: "todo", assigneeAgentId: id });

const edit = ({ api }: Company, { id }: HasId, fields: object) =>
  api("PATCH", `/issues/${id}`, fields);

const comment = ({ api }: Company, { id }: HasId, fields: object) =>
  api("POST", `/issues/${id}/comments`, fields);

/** A live run can make Paperclip refuse, or pass the issue on again. All tries count as one action. */
const reassign = (company: Company, issue: HasId, { id }: HasId) =>
  until("the issue stays with its new agent", async () => {
    await company.reconcile(issue);
    await edit(company, issue, { assigneeAgentId: id });
    await sleep(3_000);
    return (await company.reread(issue)).assigneeAgentId === id;
  });

export const TROUBLES: ((company: Company, spare: HasId) => Promise<Trouble>)[] = [
  async (company) => {
    const ada = await hire(company, "Ada", "Claude Code");
    const issues = await times(3, (n) => company.stalledIssue(`Lost ${n}`, ada));
    return { name: "Lost wakes", issues };
  },

  // Seeded with the run that the crash cut off just before dusk. Paperclip then parks each itself.
  async (company) => {
    const issues = await times(2, async (n) => {
      const ben = await hire(company, `Ben ${n}`, "Codex");
      const issue = await company.stalledIssue(`Cut off ${n}`, ben);
      await company.seedRun(ben, issue, {
        ...{ status: "failed", error_code: "process_lost" },
        error: "Process lost -- server may have restarted",
        started_at: new Date(Date.now() - 600_000),
        result_json: { conversationContinuation: "continue_conversation_v1" },
        context_snapshot: { issueId: issue.id, retryReason: "issue_continuation_needed" },
      });
      return issue;
    });
    return { name: "Parked by a crash", issues };
  },

  async (company) => {
    const cleo = await hire(company, "Cleo", "Codex");
    const blocker = await company.issue("Choose a carrier");
    const issue = await company.stalledIssue("Show delivery dates", cleo, {
      blockedByIssueIds: [blocker.id],
    });
    await edit(company, issue, { status: "blocked" });
    // Paperclip would send a skipped wake again, but not one that it takes for delivered.
    const takesWakes = (wakeOnDemand: boolean) =>
      company.api("PATCH", `/agents/${cleo.id}`, {
        runtimeConfig: { heartbeat: { wakeOnDemand } },
      });
    await takesWakes(false);
    await edit(company, blocker, { status: "done" });
    const lose = `update agent_wakeup_requests set status = 'completed', reason = 'issue_blockers_resolved'
      where agent_id = $1 and idempotency_key is not null returning id`;
    await until(
      "the wake is lost",
      async () => (await company.paperclip.sql(lose, cleo.id)).length,
    );
    await takesWakes(true);
    return { name: "Blocker done", issues: [issue] };
  },

  async (company) => {
    const limited = onlyOn(CLAUDE_MODELS.usual, refuses("usageLimit", A_DAY_IN_SECONDS));
    const dana = await hire(company, "Dana", "Claude Code", limited);
    const toSpare = { adapterConfig: { model: CLAUDE_MODELS.spare } };
    return {
      name: "Usage limit",
      issues: await times(5, (n) => assign(company, `Limited ${n}`, dana)),
      fixesByHand: [() => company.api("PATCH", `/agents/${dana.id}`, toSpare)],
    };
  },

  async (company) => {
    const eli = await hire(company, "Eli", "Claude Code", refuses("refusedKey"));
    return {
      name: "Expired login",
      issues: await times(3, (n) => assign(company, `Locked out ${n}`, eli)),
      fixOutside: () => (eli.model.mind = finishes),
    };
  },

  async (company, spare) => {
    const issues = [
      await assign(
        company,
        "Port the billing",
        await hire(company, "Fay", "Claude Code", outgrows()),
      ),
      await assign(company, "Port the search", await hire(company, "Gus", "Codex", outgrows())),
    ];
    // The default engine resumes a conversation even after Paperclip's own reset.
    const fixesByHand = issues.map((issue) => () => reassign(company, issue, spare));
    return { name: "Full context", issues, fixesByHand };
  },

  async (company, spare) => {
    const ida = await hire(company, "Ida", "Codex");
    ida.model.mind = passesTo(await hire(company, "Jo", "Codex", passesTo(ida)));
    const issue = await assign(company, "Whose is the outage page?", ida);
    const fixesByHand = [() => reassign(company, issue, spare)];
    return { name: "Loop", issues: [issue], fixesByHand, given: { agentId: spare.id } };
  },

  async (company) => {
    const issue = await assign(
      company,
      "Make the banner",
      await hire(company, "Kim", "Codex", asks),
    );
    const fixesByHand = [() => comment(company, issue, { body: ANSWER })];
    return { name: "Question", issues: [issue], fixesByHand, given: { text: ANSWER } };
  },

  async (company) => {
    const lou = await hire(company, "Lou", "Claude Code", hangsOnce());
    const issue = await assign(company, "Run the migration", lou);
    const fixesByHand = [() => comment(company, issue, { body: "Try again.", interrupt: true })];
    return { name: "Hung run", issues: [issue], fixesByHand };
  },

  async (company) => {
    const max = await hire(company, "Max", "Codex");
    await company.api("POST", `/agents/${max.id}/pause`);
    return {
      name: "Paused agent",
      issues: [await company.stalledIssue("Resize the covers", max)],
      fixesByHand: [() => company.api("POST", `/agents/${max.id}/resume`)],
    };
  },
];
