// The worker's webhook import, against receivers on loopback.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { inspect } from "node:util";
import { Company } from "../../paperclip/worker/company.ts";
import { importsFor } from "../../paperclip/worker/imports/index.ts";
import { webhook } from "../../paperclip/worker/imports/webhook.ts";
import { failureOf, localServer, SECRET } from "./slack-hook.js";

const POST = { query: [["wait", "true"]], headers: [["title", "Kiki"]], body: "Ada cannot run" };

function hookWith(address, { timeoutMs, saved = SECRET } = {}) {
  const settings = async () => ({ alerts: { webhookUrl: saved } });
  const paperclip = {
    manifest: { id: "kiki" },
    config: { get: settings },
    secrets: { resolve: async () => address },
  };
  const { promise: batchEnded, resolve: onWebhookBatch } = Promise.withResolvers();
  const company = new Company(paperclip, "acme", { onWebhookBatch });
  return { company, batchEnded, ...webhook(company, settings, timeoutMs) };
}

test("a post keeps the address's query, and sends its login as a header", async (t) => {
  const seen = [];
  const url = await localServer(t, async (request, response) => {
    const { authorization, title } = request.headers;
    seen.push([request.url, authorization, title, await text(request)]);
    response.end();
  });
  const address = ` ${url.replace("//", "//ada:p%40ss@")}/topic?chat_id=7\n`;
  assert.equal((await hookWith(address).send(POST)).status, 200);
  const login = `Basic ${btoa("ada:p@ss")}`;
  assert.deepEqual(seen, [["/api/topic?chat_id=7&wait=true", login, "Kiki", POST.body]]);
});

test("no redirect is followed", async (t) => {
  const elsewhere = t.mock.fn((_, response) => response.end());
  const location = await localServer(t, elsewhere);
  const url = await localServer(t, (_, response) => response.writeHead(307, { location }).end());
  assert.equal((await hookWith(url).send(POST)).status, 307);
  assert.equal(elsewhere.mock.callCount(), 0);
});

test("the component learns nothing of the address, whatever goes wrong", async (t) => {
  const echoing = await localServer(t, ({ url }, response) => response.writeHead(404).end(url));
  const hanging = await localServer(t, () => undefined);
  const outcomes = [];
  for (const base of [echoing, hanging, "http://127.0.0.1:1", "http://0.0.0.0:1", "hooks"]) {
    const hook = hookWith(`${base}/very-secret`, { timeoutMs: 200 });
    const outcome = await hook.send(POST).catch(({ error }) => error);
    const settings = await importsFor(hook.company).context.settings();
    const fingerprint = await hook.fingerprint(false).catch(({ error }) => error);
    assert.doesNotMatch(inspect([outcome, settings, fingerprint]), /very-secret|127\.0|0\.0\.0/);
    outcomes.push(outcome.tag ?? outcome.status);
  }
  assert.deepEqual(outcomes, [404, "outcome-unknown", "unavailable", "refused", "refused"]);
});

test("an address in plain text, or a token in its place, is never used", async (t) => {
  const url = await localServer(t, assert.fail);
  assert.match((await failureOf(hookWith(url, { saved: url }).send(POST))).val, /plain text/);
  assert.match((await failureOf(hookWith("xoxb-1-bot").send(POST))).val, /belongs in Bot token/);
});

test("a batch keeps no hook waiting, and stops at the first post that is not taken", async (t) => {
  const [mayAnswer, statuses] = [Promise.withResolvers(), [204, 429, 204]];
  const url = await localServer(t, async (_, response) => {
    await mayAnswer.promise;
    response.writeHead(statuses.shift(), { "retry-after": "3" }).end('{"retry_after":2.5}');
  });
  const hook = hookWith(url);
  await hook.start(1n, [POST, POST, POST]);
  assert.deepEqual(hook.progressOf(1n), { tag: "under-way" });
  mayAnswer.resolve();
  await hook.batchEnded;
  assert.partialDeepStrictEqual(hook.progressOf(1n).val, [
    { val: { status: 204 } },
    { val: { status: 429, retryAfterSeconds: 3, body: '{"retry_after":2.5}' } },
  ]);
  assert.deepEqual([statuses, hook.progressOf(2n)], [[204], { tag: "forgotten" }]);
});
