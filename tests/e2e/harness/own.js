// What a test can use without a shared Paperclip.

import { Server } from "../../../paperclip/sandbox/server.ts";
import { startSlack } from "../../../paperclip/sandbox/slack.ts";

export { until } from "../../../paperclip/sandbox/wait.ts";

/** A Paperclip without Kiki, for a test that stops or starts the server. */
export async function newServer(t, options) {
  const server = await Server.create(options);
  t.after(() => server.remove());
  await server.start();
  return server;
}

/** A Slack stand-in for one test. */
export async function newSlack(t, workspace) {
  const slack = await startSlack(workspace);
  t.after(() => slack.stop());
  return slack;
}

/** Paperclip 2026.831 lacks some of what the tests bring about. */
export const isOlderPaperclip = process.env.KIKI_PAPERCLIP.includes("2026.831");
