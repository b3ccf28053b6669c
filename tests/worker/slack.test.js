import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { freePort } from "../../paperclip/sandbox/machine.ts";
import { until } from "../../paperclip/sandbox/wait.ts";
import { Company } from "../../paperclip/worker/company.ts";
import { importsFor } from "../../paperclip/worker/imports/index.ts";
import { slack as slackOf } from "../../paperclip/worker/imports/slack.ts";
import { slackUrl, withoutTokens } from "../../paperclip/worker/settings.ts";

const TOKEN = "xoxb-very-secret";
const SECRET = { type: "secret_ref", secretId: "s" };

async function localSlack(t, answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/api`;
}

function hookOf(t, settings, secret = TOKEN) {
  const resolve = t.mock.fn(async () => secret);
  const paperclip = {
    manifest: { id: "kiki" },
    config: { get: async () => ({ slack: { botToken: SECRET, ...settings } }) },
    secrets: { resolve },
  };
  const company = new Company(paperclip, "acme");
  t.after(() => company.socket.close());
  return { company, resolve, slack: () => importsFor(company).slack };
}

const failureOf = (call) => call.then(assert.fail, ({ error }) => error);

test("a call is one form-encoded POST with the token, and a 429 is a reply", async (t) => {
  const requests = [];
  const apiUrl = await localSlack(t, async (request, response) => {
    requests.push([
      request.method,
      request.url,
      request.headers.authorization,
      await text(request),
    ]);
    response.writeHead(429, { "retry-after": "7" }).end("{}");
  });
  const { slack } = hookOf(t, { apiUrl }, ` ${TOKEN}\n`);
  const reply = await slack().call("chat.postMessage", [["text", "a&b é"]]);
  assert.deepEqual(reply, { status: 429, retryAfterSeconds: 7, body: "{}" });
  assert.deepEqual(requests, [
    ["POST", "/api/chat.postMessage", `Bearer ${TOKEN}`, "text=a%26b+%C3%A9"],
  ]);
});

test("a secret is resolved once, until the settings are saved again", async (t) => {
  const apiUrl = await localSlack(t, (_, response) => response.end("{}"));
  const { slack, resolve, company } = hookOf(t, { apiUrl });
  await slack().call("auth.test", []);
  await slack().call("auth.test", []);
  assert.equal(resolve.mock.callCount(), 1);
  company.tokens.forget();
  await slack().call("auth.test", []);
  assert.equal(resolve.mock.callCount(), 2);
});

test("a closed port is unavailable, and a dropped connection an unknown outcome", async (t) => {
  const closed = hookOf(t, { apiUrl: `http://127.0.0.1:${await freePort()}/` });
  assert.equal((await failureOf(closed.slack().call("auth.test", []))).tag, "unavailable");
  const dropping = hookOf(t, { apiUrl: await localSlack(t, ({ socket }) => socket.destroy()) });
  assert.equal((await failureOf(dropping.slack().call("auth.test", []))).tag, "outcome-unknown");
});

test("a Slack that hangs is sent nothing more until it answers again", async (t) => {
  const paths = [];
  let hangs = true;
  const apiUrl = await localSlack(t, ({ url }, response) => {
    paths.push(url.replace("/api/", ""));
    if (!hangs) response.end("{}");
  });
  const { company } = hookOf(t, { apiUrl });
  const newHook = (timeoutMs) => slackOf(company, () => company.paperclip.config.get(), timeoutMs);
  const post = (hook) => hook.call("chat.postMessage", []);

  const [first, second] = [newHook(1_000), newHook()];
  const tags = [];
  for (const hook of [first, first, second, second]) tags.push((await failureOf(post(hook))).tag);
  assert.deepEqual(tags, ["outcome-unknown", "unavailable", "unavailable", "unavailable"]);
  assert.deepEqual(paths, ["chat.postMessage", "auth.test"]);
  hangs = false;
  assert.equal((await until("Slack answers", () => post(newHook()))).status, 200);
});

test("a redirect is not followed, and a method cannot name a path", async (t) => {
  const paths = [];
  const apiUrl = await localSlack(t, ({ url }, response) => {
    paths.push(url);
    response.writeHead(307, { location: "/elsewhere" }).end();
  });
  const { slack } = hookOf(t, { apiUrl });
  assert.equal((await slack().call("auth.test", [])).status, 307);
  assert.equal((await failureOf(slack().call("../elsewhere", []))).tag, "refused");
  assert.deepEqual(paths, ["/api/auth.test"]);
});

test("only https, or http on loopback, may carry a token", () => {
  const allowed = (apiUrl) => slackUrl({ slack: { apiUrl } }).href;
  assert.equal(allowed(" "), "https://slack.com/api/");
  assert.equal(allowed("http://localhost:9/api"), "http://localhost:9/api/");
  assert.equal(allowed("http://[::1]:9/"), "http://[::1]:9/");
  for (const apiUrl of [
    "http://slack.test/",
    "http://127.0.0.1.test/",
    "http://localhost@slack.test/",
    "ftp://localhost/",
    "slack.test",
  ]) {
    assert.throws(() => allowed(apiUrl), /must be https, or http on loopback/);
  }
});

test("the component sees only whether a token is set", () => {
  const seen = (slack) => JSON.parse(withoutTokens({ slack })).slack;
  assert.deepEqual(seen({ botToken: TOKEN, appToken: SECRET }), { botToken: true, appToken: true });
  assert.deepEqual(seen({ botToken: "", appToken: null, alertChannel: "ops" }), {
    alertChannel: "ops",
  });
});

test("no reply or error holds the token, even if the server quotes it", async (t) => {
  const apiUrl = await localSlack(t, ({ headers }, response) => {
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ ok: false, error: `bad ${headers.authorization}` }));
  });
  const { slack } = hookOf(t, { apiUrl, appToken: SECRET });
  assert.match((await slack().call("auth.test", [])).body, /bad Bearer \[token\]/);
  const failed = await until("the socket fails", async () => (await slack().listen(true)).val);
  assert.match(failed, /bad Bearer \[token\]/);

  const twoLines = hookOf(t, { apiUrl, appToken: SECRET }, `${TOKEN}\n${TOKEN}`);
  const refusal = await failureOf(twoLines.slack().call("auth.test", []));
  const socket = await until(
    "the socket fails",
    async () => (await twoLines.slack().listen(true)).val,
  );
  assert.match(refusal.val, /slack\.botToken holds more than a token/);
  assert.match(socket, /slack\.appToken holds more than a token/);
});
