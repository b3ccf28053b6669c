/** The chapters about stuck work. Each line is said only once Paperclip or Slack shows it to be so. */

import assert from "node:assert/strict";
import type { Issue } from "@paperclipai/shared";
import { finishes, outgrows } from "../sandbox/model/minds.ts";
import { CLAUDE_MODELS } from "../sandbox/programs.ts";
import { incidentsOf, press } from "../sandbox/remedies.ts";
import type { Results } from "../ui/api/Results.ts";
import { CHANNELS } from "./company.ts";
import type { Stage } from "./company.ts";

export const USUAL_WAIT = "30m";
/** Only for a moment, since a slow run would pass for a hung one. */
const SHORT_WAIT = "4s";

/** Sweeps until the issue is done, and quotes each comment of Kiki's as it comes. */
async function followUntilDone(
  { company, narrator }: Stage,
  issue: Pick<Issue, "id" | "identifier">,
) {
  const quoted = new Set<string>();
  await company.runJobUntil("heartbeat", `${String(issue.identifier)} is done`, async () => {
    const { status } = await company.reread(issue);
    for (const { id, body } of await company.comments(issue)) {
      if (quoted.has(id) || !body.startsWith("Kiki, ")) continue;
      quoted.add(id);
      narrator.say("Kiki comments:");
      narrator.quote(body.split("\n")[0] ?? "");
    }
    return status === "done";
  });
  const woken = await company.wakes(issue);
  if (woken.length === 0) throw new Error(`Kiki sent no wake for ${String(issue.identifier)}`);
  return woken.at(-1)?.assigneeAgentId;
}

export async function lostWake(stage: Stage) {
  const { company, ada, narrator } = stage;
  narrator.chapter("1. A lost wake");
  const issue = await company.stalledIssue("Fix the gift-card checkout", ada);
  await company.backdate(issue, "67 hours");
  narrator.say(
    `${String(issue.identifier)} was assigned to Ada 67 hours ago, and no run ever started.`,
  );
  await followUntilDone(stage, issue);
  narrator.say("Kiki woke Ada, and Claude Code finished it.");
}

export async function handOver(stage: Stage) {
  const { company, bob, lin, narrator } = stage;
  narrator.chapter("2. An agent that never answers");
  const issue = await company.stalledIssue("Rotate the payment keys", bob);
  await company.backdate(issue, "5 hours");
  narrator.say(`Bob holds ${String(issue.identifier)}. Each of Bob's runs ends without a word.`);
  await stage.stallAfter(SHORT_WAIT);
  if ((await followUntilDone(stage, issue)) !== lin.id) throw new Error("Lin was not woken");
  await stage.stallAfter(USUAL_WAIT);
  narrator.say("Kiki handed it to Lin, Bob's lead, who finished it.");
}

export async function expiredLogin(stage: Stage) {
  const { company, dana, eli, narrator } = stage;
  narrator.chapter("3. An expired login");
  const assign = (title: string, { id }: { id: string }) =>
    company.issue(title, { status: "todo", assigneeAgentId: id });
  const issues = [
    await assign("Add the loyalty page", dana),
    await assign("Speed up the search", eli),
  ];
  await company.settle();
  narrator.say(
    "Dana and Eli run Claude Code on one login, which has expired. Paperclip retried, and gave up.",
  );

  const alert = await alertAbout(stage, "terminal access failure");
  const reported = await incidentsOf(company);
  assert.deepEqual(
    reported.map(({ failure, issueCount }) => [failure, issueCount]),
    [["login", 2]],
  );
  narrator.say("Kiki posts one incident in #alerts:");
  narrator.quote(alert.text);

  dana.model.mind = finishes;
  narrator.say("Somebody logs in again, and tells nobody.");
  await stage.stallAfter(SHORT_WAIT);
  await company.runJobUntil("heartbeat", "Kiki probes", async () =>
    (await Promise.all(issues.map((issue) => company.wakes(issue)))).some(({ length }) => length),
  );
  await stage.stallAfter(USUAL_WAIT);
  await company.runJobUntil("heartbeat", "both issues are done", async () => {
    await company.hurry();
    const reread = await Promise.all(issues.map((issue) => company.reread(issue)));
    return reread.every(({ status }) => status === "done");
  });
  const comments = (await Promise.all(issues.map((issue) => company.comments(issue)))).flat();
  assert.deepEqual(
    comments.filter(({ body }) => body.startsWith("Kiki, reminder")),
    [],
  );
  for (const issue of issues) assert.notDeepEqual(await company.wakes(issue), []);
  narrator.say(
    "Kiki's next probe worked, so it restarted the rest. Both are done, with no reminder spent.",
  );
}

export async function fullContext(stage: Stage) {
  const { company, quinn, narrator } = stage;
  narrator.chapter("4. A conversation that has grown too long");
  quinn.model.mind = outgrows();
  const issue = await company.issue("Port the billing code", {
    status: "todo",
    assigneeAgentId: quinn.id,
  });
  await company.settle();
  narrator.say("Quinn runs Codex, whose context is full. Each of Paperclip's retries resumed it.");

  const alert = await alertAbout(stage, "terminal service failure");
  narrator.say("Paperclip's record does not say why, so Kiki names what it can mean:");
  narrator.quote(alert.text);
  const incident = (await incidentsOf(company)).find(({ issueIds }) => issueIds.includes(issue.id));
  assert.ok(incident);
  const { label } = await press(company, incident, { remedy: "fresh-session" });
  narrator.say(`The board presses "${label}".`);
  await followUntilDone(stage, issue);
  quinn.model.mind = finishes;
  narrator.say("Codex finished it in a new conversation.");
}

export async function usageLimit(stage: Stage) {
  const { company, noor, slack, narrator } = stage;
  const { usual, spare } = CLAUDE_MODELS;
  narrator.chapter("5. Work goes on through a usage limit");
  const sweepUntil = (what: string, check: () => Promise<unknown>) =>
    company.runJobUntil("heartbeat", what, () => company.hurry().then(check));
  async function finishesOn(model: string, title: string) {
    const issue = await company.issue(title, { status: "todo", assigneeAgentId: noor.id });
    await sweepUntil(`${title} is done, with no override`, async () => {
      const { status, assigneeAdapterOverrides } = await company.reread(issue);
      return status === "done" && !assigneeAdapterOverrides;
    });
    assert.equal(noor.model.questions.at(-1)?.model, model);
    return String(issue.identifier);
  }

  narrator.say(
    `Noor's ${usual} has reached its limit. The settings name ${spare} as her fallback.`,
  );
  const carried = await finishesOn(spare, "Print the packing slips");
  narrator.say(
    `Kiki moved ${carried} to ${spare}, which finished it, and took the override off again.`,
  );
  const alert = await alertAbout(stage, spare);
  narrator.say("Its one message asks nothing of anybody:");
  narrator.quote(alert.text);

  noor.model.mind = finishes;
  narrator.say("The limit resets.");
  await stage.stallAfter(SHORT_WAIT);
  await sweepUntil("Kiki tries Noor's own model", async () =>
    (await company.runs()).some(({ agentId, issueId }) => agentId === noor.id && !issueId),
  );
  await stage.stallAfter(USUAL_WAIT);
  await sweepUntil("the message is resolved", async () =>
    (await slack.history(CHANNELS.alerts)).some(
      ({ ts, text }) => ts === alert.ts && text.includes("Resolved"),
    ),
  );
  const next = await finishesOn(usual, "Email the tracking numbers");
  narrator.say(`Kiki tried her own model and closed the incident. ${next} ran on ${usual} again.`);
}

function alertAbout({ company, slack }: Stage, words: string) {
  return company.runJobUntil("heartbeat", `Slack hears of ${words}`, async () =>
    (await slack.history(CHANNELS.alerts)).find(({ text }) => text.includes(words)),
  );
}

export async function incidents(stage: Stage) {
  const { company, ada, cleo, slack, narrator } = stage;
  narrator.chapter("6. Stalls that no wake can cure, and one press that does");
  await company.api("POST", `/agents/${cleo.id}/pause`);
  const cancelled = await company.issue("Choose a shipping provider");
  const waiting = await company.stalledIssue("Show delivery dates", ada, {
    blockedByIssueIds: [cancelled.id],
  });
  const held = [
    await company.stalledIssue("Import the spring catalogue", cleo),
    await company.stalledIssue("Resize the cover images", cleo),
    await company.stalledIssue("Translate the order emails", cleo),
    waiting,
  ];
  await company.api("PATCH", `/issues/${cancelled.id}`, { status: "cancelled" });
  for (const issue of [cancelled, ...held]) await company.backdate(issue, "9 hours");
  narrator.say("Cleo is paused and holds three issues. One of Ada's waits on a cancelled blocker.");

  const alert = await alertAbout(stage, "Cleo");
  const blockerAlert = await alertAbout(stage, String(cancelled.identifier));
  const wakes = await Promise.all(held.map((issue) => company.wakes(issue)));
  narrator.say(
    `Kiki spends ${wakes.flat().length} wakes on them, and posts an incident for each root in #alerts:`,
  );
  narrator.quote(alert.text);
  narrator.quote(blockerAlert.text);

  await slack.react("alice", CHANNELS.alerts, blockerAlert.ts, "wrench");
  narrator.say("alice reacts to the second with :wrench:.");
  await company.runJob("proposals");
  await company.runJobUntil("heartbeat", "the fix is confirmed", async () => {
    const { mends } = await company.route<Results>("GET", "/results");
    return mends.some(({ remedy, state }) => remedy === "drop-blocker" && state === "mended");
  });
  await company.becomes(waiting, "done");
  narrator.say(`Ada has finished ${String(waiting.identifier)}. The thread says:`);
  const [, ...replies] = await slack.thread(CHANNELS.alerts, blockerAlert.ts);
  for (const { text } of replies) narrator.quote(text);
}
