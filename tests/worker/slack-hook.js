// The worker's Slack import, with a stand-in for Paperclip's settings and secrets.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { Company } from "../../paperclip/worker/company.ts";
import { importsFor } from "../../paperclip/worker/imports/index.ts";

export const TOKEN = "xoxb-very-secret";
export const SECRET = { type: "secret_ref", secretId: "s" };

export async function localServer(t, answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/api`;
}

/** `secret` is the value of every secret, or a function from a secret's id to its value. */
export function hookOf(t, settings, secret = TOKEN) {
  assert.match(settings.apiUrl, /\/\/127\.0\.0\.1:/, "without it, a test would call Slack");
  const resolve = t.mock.fn(async ({ secretId }) => secret.call?.(null, secretId) ?? secret);
  const paperclip = {
    manifest: { id: "kiki" },
    config: { get: async () => ({ slack: { botToken: SECRET, ...settings } }) },
    secrets: { resolve },
  };
  const company = new Company(paperclip, "acme");
  t.after(() => company.socket.close());
  return { company, resolve, slack: () => importsFor(company).slack };
}

export const failureOf = (call) => call.then(assert.fail, ({ error }) => error);
