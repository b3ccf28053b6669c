/** A local stand-in for Slack: the `emulate` package, with a bot for Kiki and a few people. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "./machine.ts";
import { until } from "./wait.ts";

const EMULATE = join(import.meta.dirname, "../../node_modules/emulate/dist/index.js");
const BOT = { app_id: "A0KIKI", bot_id: "B0KIKI", bot_user_id: "U0KIKI" };
const BOT_SCOPES = [
  ...["channels:read", "channels:history", "channels:join", "groups:read", "groups:history"],
  ...["chat:write", "reactions:read", "users:read"],
];

export interface SlackMessage {
  ts: string;
  user: string;
  text: string;
}

export type SlackStandIn = Awaited<ReturnType<typeof startSlack>>;

/** Everyone, the bot `kiki` included, is in every channel. Ids differ from start to start. */
export async function startSlack({ people, channels }: { people: string[]; channels: string[] }) {
  const folder = mkdtempSync(join(tmpdir(), "kiki-slack-"));
  const port = String(await freePort());
  writeFileSync(join(folder, "seed.json"), JSON.stringify(seed(people, channels)));
  const options = [
    "--service",
    "slack",
    "--host",
    "127.0.0.1",
    "--port",
    port,
    "--seed",
    "seed.json",
  ];
  const child = spawn(process.execPath, [EMULATE, "start", ...options], {
    cwd: folder,
    stdio: "ignore",
  });
  const ended = once(child, "exit");
  const apiUrl = `http://127.0.0.1:${port}/api/`;

  async function stop() {
    child.kill();
    await ended;
    rmSync(folder, { recursive: true, force: true });
  }

  /** Calls a method as one of the people, or as `kiki`. Throws unless the answer is `ok`. */
  async function call<Body>(as: string, method: string, args: Record<string, string> = {}) {
    const headers = { authorization: `Bearer ${tokenOf(as)}`, connection: "close" };
    const response = await fetch(apiUrl + method, {
      method: "POST",
      headers,
      body: new URLSearchParams(args),
    });
    const body = (await response.json()) as Body & { ok: boolean; error?: string };
    if (!body.ok) throw new Error(`${method} gave ${String(body.error)}`);
    return body;
  }

  async function ids(method: string, list: string) {
    const body = await call<Record<string, { id: string; name: string }[]>>("kiki", method);
    return Object.fromEntries((body[list] ?? []).map(({ name, id }) => [name, id]));
  }

  try {
    const channelIds = await until("Slack's stand-in is up", () =>
      ids("conversations.list", "channels"),
    );
    const idOf = (channel: string) => channelIds[channel] ?? channel;
    for (const name of ["kiki", ...people]) {
      for (const channel of channels)
        await call(name, "conversations.join", { channel: idOf(channel) });
    }
    const read = async (method: string, args: Record<string, string>) =>
      (await call<{ messages: SlackMessage[] }>("kiki", method, args)).messages;
    return {
      apiUrl,
      botToken: tokenOf("kiki"),
      tokens: ["kiki", ...people].map(tokenOf),
      channelIds,
      userIds: await ids("users.list", "members"),
      call,
      stop,
      /** Returns the message's `ts`. */
      async post(as: string, channel: string, text: string, parent?: string) {
        const args = { channel: idOf(channel), text, ...(parent && { thread_ts: parent }) };
        return (await call<{ ts: string }>(as, "chat.postMessage", args)).ts;
      },
      react: (as: string, channel: string, timestamp: string, name: string) =>
        call(as, "reactions.add", { channel: idOf(channel), timestamp, name }),
      /** Top-level messages, newest first. */
      history: (channel: string) => read("conversations.history", { channel: idOf(channel) }),
      /** The parent, then its replies. */
      thread: (channel: string, ts: string) =>
        read("conversations.replies", { channel: idOf(channel), ts }),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

function tokenOf(name: string): string {
  return name === "kiki" ? "xoxb-kiki" : `xoxp-${name}`;
}

function seed(people: string[], channels: string[]) {
  const app = { client_id: "1.1", client_secret: "unused", redirect_uris: ["http://127.0.0.1/"] };
  const bot = { token: tokenOf("kiki"), type: "bot", user_id: BOT.bot_user_id, scopes: BOT_SCOPES };
  return {
    slack: {
      team: { name: "Stand-in", domain: "stand-in" },
      strict_scopes: true,
      users: people.map((name) => ({ name })),
      channels: channels.map((name) => ({ name })),
      oauth_apps: [{ ...BOT, ...app, name: "Kiki", bot_name: "kiki" }],
      tokens: [
        { ...BOT, ...bot },
        ...people.map((user) => ({ token: tokenOf(user), type: "user", user })),
      ],
    },
  };
}
