// The collector's binary, a client for it, and things for it to read and push to.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { program } from "../harness/programs.js";

export const RULE = "From now on, every migration needs a rollback script.";

export const collector = program("kiki-collector");

export function newFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "kiki-collector-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** An export in which people wrote `texts` in #general yesterday. */
export function writeExport(root, texts) {
  const yesterday = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
  const noon = Date.parse(`${yesterday}T12:00Z`) / 1000;
  const messages = texts.map((text, n) => ({ user: `U${n % 2}`, ts: `${noon + n}.000100`, text }));
  mkdirSync(join(root, "general"), { recursive: true });
  writeFileSync(join(root, "channels.json"), '[{"id":"C0GENERAL","name":"general"}]');
  writeFileSync(join(root, "users.json"), '[{"id":"U0"},{"id":"U1"}]');
  writeFileSync(join(root, `general/${yesterday}.json`), JSON.stringify(messages));
  return root;
}

/** The address of a server on loopback that lasts as long as the test. */
export async function listen(t, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Kiki's patch route. It keeps what it is sent, and answers with `refusal` while that is set. */
export async function newKiki(t) {
  const kiki = { received: [], refusal: undefined };
  kiki.url = await listen(t, async (request, response) => {
    kiki.received.push({ path: request.url, ...(await json(request)) });
    response.writeHead(kiki.refusal ? 422 : 200);
    response.end(JSON.stringify(kiki.refusal ? { error: kiki.refusal } : { merged: true }));
  });
  return kiki;
}

/** Starts `serve --http` on a free port and returns the address that it announces. */
export async function serveHttp(t, args, env) {
  const stdio = ["ignore", "ignore", "pipe"];
  const child = spawn(collector, ["serve", "--http", "0", ...args], { env, stdio });
  t.after(() => child.kill());
  const [line] = await once(createInterface(child.stderr), "line");
  return new URL(line.replace("Serving MCP at ", ""));
}

export const transports = {
  stdio: (_t, args, env) =>
    new StdioClientTransport({ command: collector, args: ["serve", ...args], env }),
  http: async (t, args, env) => new StreamableHTTPClientTransport(await serveHttp(t, args, env)),
};

/** The client checks each result against the output schema of the tools that it has listed. */
export async function connect(t, transport) {
  const client = new Client({ name: "test", version: "0" });
  await client.connect(await transport);
  t.after(() => client.close());
  const { tools } = await client.listTools();
  const called = new Set();

  async function call(name, args = {}, options = {}) {
    const result = await client.callTool({ name, arguments: args }, undefined, options);
    assert.ok(!result.isError, result.content[0].text);
    called.add(name);
    return result.structuredContent;
  }

  /** Every page's items. */
  async function pages(name, args, key) {
    const all = [];
    let cursor;
    do {
      const page = await call(name, { ...args, cursor });
      all.push(page[key]);
      cursor = page.nextCursor;
    } while (cursor);
    return all;
  }

  /** The error that the model would read. */
  async function refusal(name, args = {}) {
    const result = await client.callTool({ name, arguments: args });
    assert.equal(result.isError, true);
    return result.content[0].text;
  }

  return { client, tools, called, call, pages, refusal };
}
