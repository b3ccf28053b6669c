import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { freePort } from "../../paperclip/sandbox/machine.ts";
import { until } from "../../paperclip/sandbox/wait.ts";
import { slack as slackOf } from "../../paperclip/worker/imports/slack.ts";
import { slackUrl, withoutTokens } from "../../paperclip/worker/settings.ts";
import { failureOf, hookOf, localServer, SECRET, TOKEN } from "./slack-hook.js";

test("a call is one form-encoded POST with the token, and a 429 is a reply", async (t) => {
  const requests = [];
  const apiUrl = await localServer(t, async (request, response) => {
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
  const apiUrl = await localServer(t, (_, response) => response.end("{}"));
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
  const dropping = hookOf(t, { apiUrl: await localServer(t, ({ socket }) => socket.destroy()) });
  assert.equal((await failureOf(dropping.slack().call("auth.test", []))).tag, "outcome-unknown");
});

test("a Slack that hangs is sent nothing more until it answers again", async (t) => {
  const paths = [];
  let hangs = true;
  const apiUrl = await localServer(t, ({ url }, response) => {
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
  const apiUrl = await localServer(t, ({ url }, response) => {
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
  assert.deepEqual(seen({ botToken: TOKEN, appToken: SECRET }), {
    botToken: "plain",
    appToken: true,
  });
  assert.deepEqual(seen({ botToken: "", appToken: null, alertChannel: "ops" }), {
    alertChannel: "ops",
  });
});

test("no reply or error holds the token, even if the server quotes it", async (t) => {
  const apiUrl = await localServer(t, ({ headers }, response) => {
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ ok: false, error: `bad ${headers.authorization}` }));
  });
  const secret = (id) => (id === "app" ? "xapp-very-secret" : TOKEN);
  const { slack } = hookOf(t, { apiUrl, appToken: { ...SECRET, secretId: "app" } }, secret);
  assert.match((await slack().call("auth.test", [])).body, /bad Bearer \[token\]/);
  const failed = await until("the socket fails", async () => (await slack().listen(true)).val);
  assert.match(failed, /bad Bearer \[token\]/);

  const twoLines = hookOf(t, { apiUrl, appToken: SECRET }, "very-secret\nvery-secret");
  const refusal = await failureOf(twoLines.slack().call("auth.test", []));
  const socket = await until(
    "the socket fails",
    async () => (await twoLines.slack().listen(true)).val,
  );
  assert.match(refusal.val, /^Bot token \(slack\.botToken\): its secret holds more than a token/);
  assert.match(socket, /^App token \(slack\.appToken\): its secret holds more than a token/);
});

test("a token in plain text, a person's or another field's is never sent", async (t) => {
  const answer = t.mock.fn((_, response) => response.end("{}"));
  const apiUrl = await localServer(t, answer);
  for (const [{ slack }, reason] of [
    [hookOf(t, { apiUrl, botToken: TOKEN }), /plain text/],
    [hookOf(t, { apiUrl }, "xoxp-alice"), /a person's token/],
    [hookOf(t, { apiUrl }, "xoxe.xoxp-1-rotating"), /a person's token/],
    [hookOf(t, { apiUrl }, "xapp-1-app"), /^Bot token.*belongs in App token/],
    [hookOf(t, { apiUrl }, "https://hooks.slack.com/services/T0/B0/x"), /is an address/],
    [hookOf(t, { apiUrl, proxyLogin: SECRET }), /^Proxy login.*belongs in Bot token/],
  ]) {
    const { tag, val } = await failureOf(slack().call("auth.test", []));
    assert.equal(tag, "refused");
    assert.match(val, reason);
  }
  assert.equal(answer.mock.callCount(), 0);
});

test("the fingerprint follows a replaced or deleted secret, within Paperclip's limit", async (t) => {
  let value = () => TOKEN;
  const apiUrl = await localServer(t, (_, response) => response.end("{}"));
  const { slack, resolve } = hookOf(t, { apiUrl }, () => value());
  const first = await slack().fingerprint(true);
  assert.equal(await slack().fingerprint(true), first);

  value = () => "xoxb-another";
  assert.equal(await slack().fingerprint(false), first);
  assert.notEqual(await slack().fingerprint(true), first);

  value = () => assert.fail("Secret not found");
  assert.match((await failureOf(slack().fingerprint(true))).val, /cannot be read.*not found/);
  for (let asked = 0; asked < 100; asked++) await failureOf(slack().fingerprint(true));
  assert.ok(resolve.mock.callCount() < 30);
});
