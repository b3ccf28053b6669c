// Stuck work of each cause that has a remedy, brought about in the real Paperclip. Each agent would finish if it ran again.

import { until } from "./own.js";

/** For a seeded run of a model, whose issue Paperclip then neither retries nor holds. */
export const FAILED_FOR_GOOD = {
  status: "failed",
  error_code: "acpx_turn_failed",
  result_json: { conversationContinuation: "continue_conversation_v1" },
  scheduled_retry_reason: "transient_failure",
  scheduled_retry_attempt: 2,
};

const assign = (company, agent, title = "Fix the checkout") =>
  company.issue(title, { status: "todo", assigneeAgentId: agent.id });

async function quiet(company, agent, fields) {
  const issue = await company.stalledIssue("Fix the checkout", agent, fields);
  await company.backdate(issue, "2 hours");
  return issue;
}

const finisher = (company, fields) => company.agent("Ada", { onWake: "finishes", ...fields });

/** The first of these agents' issues, on each of which a run and both of Paperclip's retries failed. */
async function afterFailures(company, names, options) {
  const agents = await Promise.all(names.map((name) => company.agent(name, options)));
  // Paperclip takes a second issue with the same title for the first.
  const assigned = agents.map((agent) => assign(company, agent, `The work of ${agent.name}`));
  const [issue] = await Promise.all(assigned);
  await company.settle(3 * agents.length);
  for (const agent of agents) agent.behave("finishes");
  return { issue };
}

async function duringRun(company, onWake) {
  const ada = await company.agent("Ada", { onWake });
  const issue = await assign(company, ada);
  await until("Ada is running", () => ada.prompts().length);
  ada.behave("finishes");
  return issue;
}

async function parkedAfter(company, lastWords) {
  const ada = await company.agent("Ada", { onWake: "says", data: lastWords });
  const issue = await assign(company, ada);
  const isBlocked = async () => (await company.reread(issue)).status === "blocked";
  await company.hurryUntil("Paperclip parks the issue", isBlocked);
  await company.settle(2);
  ada.behave("finishes");
  await company.backdate(issue, "2 hours");
  return { issue };
}

const ONE_REMINDER = { mode: "act", limit: 1, noProgressLimit: 1, reassignToLead: false };

/** Kiki's one reminder gets nowhere, so it escalates. */
async function afterReminder(company, onWake, fields) {
  const ada = await company.agent("Ada", { onWake });
  const issue = await quiet(company, ada, fields);
  const usualWait = () => company.configure({ reaper: ONE_REMINDER });
  await usualWait();
  await company.runJobUntil("heartbeat", "Ada is reminded", () => ada.prompts().length);
  // Paperclip follows up once on a review.
  await company.settle(fields.status === "in_review" ? 2 : 1);
  const cure = () => usualWait().then(() => ada.behave("finishes"));
  // The wait is short only while no run is live, which would pass for a hung one.
  return { issue, reaper: { ...ONE_REMINDER, stallAfter: "3s" }, cure };
}

const putsItBack = ({ update }) => update({ status: "todo" });

/**
 * Each gives the `issue`. It may also give `reaper` settings, a `cure` for once it is reported, the
 * `remedy` that must come first, and its `cause` if that is not its name.
 */
export const STUCK = {
  async "on-hold"(company) {
    const issue = await company.stalledIssue("Fix the checkout", await finisher(company));
    const unblockDescriptor = { owner: "board", action: "Decide whether we still want this." };
    await company.api("PATCH", `/issues/${issue.id}`, { status: "blocked", unblockDescriptor });
    await company.backdate(issue, "2 days");
    return { issue };
  },

  "provider-outage": (company) =>
    afterFailures(company, ["Ada", "Bob", "Cy"], { onWake: "needsLogin" }),

  async "agent-unavailable"(company) {
    const ada = await finisher(company);
    await company.api("POST", `/agents/${ada.id}/pause`);
    return { issue: await quiet(company, ada) };
  },

  async "hung-run"(company) {
    const issue = await duringRun(company, "hangs");
    await company.backdate(issue, "2 hours");
    return { issue };
  },

  async runaway(company) {
    const issue = await duringRun(company, "printsForever");
    await company.backdate(issue, "5 hours");
    // Paperclip records output only now and then.
    await company.paperclip.sql(
      "update heartbeat_runs set last_output_at = now() where company_id = $1",
      company.id,
    );
    return { issue };
  },

  failing: (company) =>
    afterFailures(company, ["Ada"], { onWake: "fails", data: "Prompt is too long" }),

  async looping(company) {
    const ada = await company.agent("Ada", { onWake: "comments" });
    const issue = await assign(company, ada);
    await company.settle(2);
    ada.behave("finishes");
    return { issue, reaper: { loopRuns: 2 } };
  },

  async "dead-blocker"(company) {
    const blocker = await company.issue("Choose a payment provider");
    const waits = { status: "todo", blockedByIssueIds: [blocker.id] };
    const issue = await company.stalledIssue("Fix the checkout", await finisher(company), waits);
    await company.api("PATCH", `/issues/${blocker.id}`, { status: "cancelled" });
    for (const each of [blocker, issue]) await company.backdate(each, "2 hours");
    return { issue };
  },

  async unowned(company) {
    const files = ({ api, companyId }) =>
      api("POST", `/companies/${companyId}/issues`, { title: "Fix the checkout", status: "todo" });
    const ada = await company.agent("Ada", { onWake: files });
    await company.agent("Lin", { onWake: "finishes" });
    await company.api("POST", `/agents/${ada.id}/wakeup`, {});
    await company.settle(1);
    ada.behave("finishes");
    const [issue] = await company.api("GET", `/companies/${company.id}/issues`);
    await company.backdate(issue, "2 days");
    return { issue };
  },

  parked: (company) => parkedAfter(company, "Which database shall I use?"),

  async "done, but left open"(company) {
    const { issue } = await parkedAfter(company, "I have finished, and all tests pass.");
    return { issue, cause: "parked", remedy: "accept" };
  },

  async "not-admitted"(company) {
    await company.agent("Lin", { onWake: "finishes" });
    const runtimeConfig = { heartbeat: { wakeOnDemand: false } };
    return { issue: await quiet(company, await finisher(company, { runtimeConfig })) };
  },

  "no-progress": (company) => afterReminder(company, "comments", { status: "in_review" }),
  "no-reviewer": (company) => afterReminder(company, "silent", { status: "in_review" }),
  silent: (company) => afterReminder(company, putsItBack, { status: "todo" }),

  async "never-started"(company) {
    const stuck = await STUCK["no-reviewer"](company);
    // Only a reminder whose run is lost too leaves this cause in place.
    await company.paperclip.sql(
      `with lost as (update heartbeat_runs set context_snapshot = '{}' where company_id = $1)
      update issues set status = 'in_progress' where company_id = $1`,
      company.id,
    );
    return stuck;
  },
};
