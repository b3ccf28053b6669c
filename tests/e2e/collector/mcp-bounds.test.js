// A client of `kiki-collector serve` gets no more than the operator allowed, and is not left waiting.

import assert from "node:assert/strict";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { RULE, connect, listen, newFolder, serveHttp, transports, writeExport } from "./support.js";

const start = (t, args, env = {}) => connect(t, transports.stdio(t, args, env));

test("with no flags there is no push, and the other tools say what is missing", async (t) => {
  const { client, tools, refusal } = await start(t, []);
  assert.ok(!tools.some(({ name }) => name === "push_patch"));
  const push = client.callTool({ name: "push_patch", arguments: { patchId: "any" } });
  await assert.rejects(push, /tool not found/);
  assert.match(await refusal("read_export", { path: "." }), /--export-dir/);
  assert.match(await refusal("list_channels"), /SLACK_BOT_TOKEN/);
});

test("no path or link leads out of the allowed folder", async (t) => {
  const top = newFolder(t);
  const inside = writeExport(`${top}/allowed/march`, ["Hello"]);
  const outside = writeExport(`${top}/allowed-not`, [RULE]);
  symlinkSync(outside, `${top}/allowed/link`);
  symlinkSync(`${outside}/general`, `${inside}/linked`);
  const { call, refusal } = await start(t, ["--export-dir", `${top}/allowed`]);

  const absent = await refusal("read_export", { path: "../absent" });
  for (const path of ["..", "../allowed-not", "march/../../allowed-not", outside, "link"]) {
    assert.equal(await refusal("read_export", { path }), absent, path);
  }
  const read = await call("read_export", { path: inside });
  assert.deepEqual([read.counts.messages, read.problems[0].source], [1, "linked"]);
});

test("a private channel is accessible only if the operator names it", async (t) => {
  const id = "G0BOARD00";
  const channels = [
    { id, name: "board", is_member: true, is_private: true },
    { id: "C0OPS0000", name: "ops", is_member: true },
  ];
  const messages = [{ user: "U1", ts: "1700000000.000100", text: "Hush" }];
  const everything = JSON.stringify({ ok: true, channels, messages, members: [] });
  const url = await listen(t, (_request, response) => response.end(everything));
  const env = { SLACK_API_URL: url, SLACK_BOT_TOKEN: "xoxb-test" };

  const open = await start(t, [], env);
  assert.match(await open.refusal("read_messages", { channel: id }), /named by the operator/);
  assert.match(await open.refusal("collect_signals", { channels: ["board"] }), /not an accessible/);
  const named = await start(t, ["--channel", "board"], env);
  assert.equal((await named.call("read_messages", { channel: id })).messages[0].text, "Hush");
  assert.match(await named.refusal("read_messages", { channel: "ops" }), /not an accessible/);
});

async function startRateLimited(t, transport, seconds) {
  const slack = { calls: 0 };
  const url = await listen(t, (_request, response) => {
    slack.calls += 1;
    response.writeHead(429, { "retry-after": seconds }).end();
  });
  const env = { SLACK_API_URL: url, SLACK_BOT_TOKEN: "xoxb-test" };
  return { slack, ...(await connect(t, transport(t, [], env))) };
}

test("a quick tool returns a long rate limit, and Slack is left alone meanwhile", async (t) => {
  const { slack, refusal } = await startRateLimited(t, transports.stdio, 120);
  assert.match(await refusal("list_channels"), /wait of 120 s/);
  assert.match(await refusal("list_channels"), /wait of 1\d\d s/);
  assert.equal(slack.calls, 1);
});

for (const [name, transport] of Object.entries(transports)) {
  test(`a collection reports its wait and stops when cancelled, over ${name}`, async (t) => {
    const { slack, call } = await startRateLimited(t, transport, 4);
    const cancel = new AbortController();
    const onprogress = ({ message }) => /waiting \d s/.test(message) && cancel.abort("seen enough");
    const collecting = call("collect_signals", {}, { signal: cancel.signal, onprogress });
    await assert.rejects(collecting, /seen enough/);
    await setTimeout(4500);
    assert.equal(slack.calls, 1);
  });
}

async function statusOf(url, headers) {
  const clientInfo = { name: "test", version: "0" };
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };
  const accepted = { accept: "application/json, text/event-stream" };
  const sent = request(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...accepted, ...headers },
  }).end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }));
  const [response] = await once(sent, "response");
  response.destroy();
  return response.statusCode;
}

test("HTTP listens on loopback and refuses web pages and unknown host names", async (t) => {
  const url = await serveHttp(t, ["--allow-host", "collector.test"], {});
  assert.equal(url.hostname, "127.0.0.1");
  assert.equal(await statusOf(url, {}), 200);
  assert.equal(await statusOf(url, { host: `collector.test:${url.port}` }), 200);
  assert.equal(await statusOf(url, { host: `rebound.test:${url.port}` }), 403);
  assert.equal(await statusOf(url, { origin: "https://page.test" }), 403);
});

test("HTTP asks for the bearer token when one is set", async (t) => {
  const url = await serveHttp(t, [], { KIKI_COLLECTOR_TOKEN: "open-sesame" });
  for (const authorization of ["", "Bearer open", "Bearer open-sesame!"]) {
    assert.equal(await statusOf(url, { authorization }), 401);
  }
  const requestInit = { headers: { authorization: "Bearer open-sesame" } };
  const { tools } = await connect(t, new StreamableHTTPClientTransport(url, { requestInit }));
  assert.ok(tools.length > 0);
});
