// What an end-to-end test starts from. Run the tests with `cargo xtask e2e [FILE…]`.

import { fromXtask } from "../../../paperclip/sandbox/machine.ts";
import { Paperclip } from "../../../paperclip/sandbox/paperclip.ts";
import { Server } from "../../../paperclip/sandbox/server.ts";
import { startSlack } from "../../../paperclip/sandbox/slack.ts";

export { until } from "../../../paperclip/sandbox/wait.ts";

/** The shared Paperclip, with Kiki installed from its tarball. Its jobs also run every minute. */
export const paperclip = new Paperclip(JSON.parse(fromXtask("KIKI_E2E_SERVER")));

/** A company for one test. It is archived afterwards, so that it costs later tests nothing. */
export async function newCompany(t, name = "Acme") {
  const company = await paperclip.createCompany(name);
  t.after(() => company.archive());
  return company;
}

/** A Paperclip without Kiki, for a test that stops or starts the server. */
export async function newServer(t) {
  const server = await Server.create();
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
