import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { httpsInFrontOf, privateCertificate, startProxy } from "../../paperclip/sandbox/network.ts";
import { until } from "../../paperclip/sandbox/wait.ts";
import { failureOf, hookOf, SECRET, TOKEN } from "./slack-hook.js";

const certificate = privateCertificate();
const LOGIN = "kiki:pass word";

/** The Web API and Socket Mode, under a certificate that no public authority has signed. */
async function privateSlack(t) {
  const calls = [];
  const server = createServer(({ url, headers }, response) => {
    calls.push({ url, proxyLogin: headers["proxy-authorization"] });
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ ok: true, url: front.url.replace("https", "wss") }));
  });
  new WebSocketServer({ server }).on("connection", (client) => client.send('{"type":"hello"}'));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const front = await httpsInFrontOf(`http://127.0.0.1:${server.address().port}`, certificate);
  t.after(() => (front.stop(), server.close()));
  return { apiUrl: `${front.url}/api/`, calls };
}

async function behindProxy(t, login) {
  const [{ apiUrl, calls }, proxy] = [await privateSlack(t), await startProxy(LOGIN)];
  t.after(proxy.stop);
  const settings = {
    apiUrl,
    appToken: { ...SECRET, secretId: "app" },
    proxyUrl: proxy.url,
    proxyLogin: { ...SECRET, secretId: "login" },
    caCertificates: certificate.authority,
  };
  return {
    ...hookOf(t, settings, (id) => ({ login, app: "xapp-kiki" })[id] ?? TOKEN),
    calls,
    proxy,
  };
}

test("a private authority is trusted only once the settings hold its certificate", async (t) => {
  const { apiUrl, calls } = await privateSlack(t);
  const failure = await failureOf(hookOf(t, { apiUrl }).slack().call("auth.test", []));
  assert.equal(failure.tag, "unavailable");
  assert.match(failure.val, /certificate/);
  assert.deepEqual(calls, []);

  const trusting = hookOf(t, { apiUrl, caCertificates: certificate.authority });
  assert.equal((await trusting.slack().call("auth.test", [])).status, 200);
});

test("calls and Socket Mode go through the proxy, whose login Slack never sees", async (t) => {
  const { slack, calls, proxy } = await behindProxy(t, LOGIN);
  assert.equal((await slack().call("auth.test", [])).status, 200);
  assert.equal(proxy.tunnels.length, 1);

  const isOpen = async () => (await slack().listen(true)).tag === "open";
  await until("the socket is open", isOpen, { timeoutMs: 30_000 });
  assert.deepEqual(calls, [
    { url: "/api/auth.test", proxyLogin: undefined },
    { url: "/api/apps.connections.open", proxyLogin: undefined },
  ]);
  proxy.stop();
  await until("the socket has gone with the proxy", async () => !(await isOpen()), {
    timeoutMs: 30_000,
  });
});

test("a proxy that refuses its login has sent nothing, so a post may be tried again", async (t) => {
  const { slack, calls } = await behindProxy(t, "kiki:wrong");
  const failure = await failureOf(slack().call("chat.postMessage", []));
  assert.equal(failure.tag, "unavailable");
  assert.match(failure.val, /407/);
  assert.deepEqual(calls, []);
});
