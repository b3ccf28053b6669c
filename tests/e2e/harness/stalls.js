// Companies that Kiki watches side by side, so that their waits for Paperclip's own recovery overlap.

import assert from "node:assert/strict";
import { after } from "node:test";
import { startSlack } from "../../../paperclip/sandbox/slack.ts";
import { newCompany, paperclip, until } from "./index.js";

const PATIENCE = { timeoutMs: 240_000, everyMs: 1_000 };

const slack = await startSlack({ people: ["alice", "mallory"], channels: [] });
after(() => slack.stop());

let lastSweep = Promise.resolve();
let nextSweep;

/** A sweep that starts after this call. It serves every company, so callers share it. */
function sharedSweep() {
  const start = () => {
    nextSweep = undefined;
    return paperclip.kiki.runJob("heartbeat");
  };
  nextSweep ??= lastSweep = lastSweep.then(start, start);
  return nextSweep;
}

/** A company with an alert channel of its own. Kiki ignores it until `watch`. */
export async function newWard(t) {
  const company = await newCompany(t);
  const created = await slack.call("alice", "conversations.create", { name: company.id });
  const channel = created.channel.id;
  for (const name of ["kiki", "mallory"]) await slack.call(name, "conversations.join", { channel });
  const botToken = await company.secret(slack.botToken);

  async function sweep() {
    const { error } = await sharedSweep();
    assert.ok(!error?.includes(company.id), error);
  }
  const posts = () => slack.history(channel);
  async function sweepUntil(what, check) {
    return until(what, () => sweep().then(check), PATIENCE);
  }

  return {
    company,
    sweep,
    sweepUntil,
    posts,
    /** Of the two people, only alice is a responder. */
    react: ({ ts }, emoji, as = "alice") => slack.react(as, channel, ts, emoji),
    reply: ({ ts }, text) => slack.post("alice", channel, text, ts),
    thread: async ({ ts }) => (await slack.thread(channel, ts)).slice(1).map(({ text }) => text),
    /** Makes Kiki look for reactions and replies. */
    poll: () => company.runJob("proposals"),
    sweepUntilDone: (issue) =>
      sweepUntil(
        `${issue.title} is done`,
        async () => (await company.reread(issue)).status === "done",
      ),
    watch: (reaper) =>
      company.configure({
        paperclipUrl: paperclip.url,
        reaper: { mode: "act", ...reaper },
        slack: {
          apiUrl: slack.apiUrl,
          botToken,
          alertChannel: channel,
          responders: [slack.userIds.alice],
        },
      }),
    edit: (issue, fields) => company.api("PATCH", `/issues/${issue.id}`, fields),
    stallOf: async (issue) =>
      (await company.status()).stalls.find(({ issueId }) => issueId === issue.id),
    becomes: (issue, status) =>
      company.hurryUntil(
        `${issue.title} is ${status}`,
        async () => (await company.reread(issue)).status === status,
      ),
    kikiComments: async (issue) =>
      (await company.comments(issue))
        .map(({ body }) => body)
        .filter((body) => body.startsWith("Kiki, ")),

    /** Waits for a message that matches, and checks that a further sweep leaves it the only one. */
    async onlyPost(pattern) {
      await sweepUntil(`Slack shows ${pattern}`, async () =>
        (await posts()).some(({ text }) => pattern.test(text)),
      );
      await sweep();
      const [post, ...others] = await posts();
      assert.deepEqual(others, []);
      return post;
    },
  };
}
