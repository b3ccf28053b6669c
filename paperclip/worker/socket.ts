/** One company's Socket Mode connection. */

import { setTimeout as sleep } from "node:timers/promises";
import type { SocketModeClient } from "@slack/socket-mode";
import type { Dispatcher } from "undici";
import { describe } from "./network.ts";
import { hideToken } from "./tokens.ts";
import type { Hooks, Slack } from "./wit.ts";

interface Envelope {
  ack: () => Promise<void>;
  body?: {
    event?: {
      type: string;
      user: string;
      reaction: string;
      item?: { channel?: string; ts?: string };
    };
  };
}

interface Access {
  url: URL;
  token: string;
  dispatcher: Dispatcher;
}

const CONNECT_TIMEOUT_MS = 15_000;
const PAUSE_BEFORE_RECONNECTING_MS = 500;

const ignore = () => undefined;

export class Socket {
  readonly #onReaction: (reaction: Hooks.Reaction) => void;
  #connection: Slack.Connection = { tag: "closed" };
  #session?: Access & { ended: AbortController };

  constructor(onReaction: (reaction: Hooks.Reaction) => void) {
    this.#onReaction = onReaction;
  }

  /** After a failure this tries again, and reports the failure until an attempt succeeds. */
  open(access: Access): Slack.Connection {
    const { url, token, dispatcher } = access;
    const last = this.#session;
    const isSame =
      last?.url.href === url.href && last.token === token && last.dispatcher === dispatcher;
    if (!isSame) {
      this.close();
      this.#connection = { tag: "connecting" };
    }
    if (!isSame || last.ended.signal.aborted) {
      const ended = new AbortController();
      this.#session = { ...access, ended };
      this.#stayConnected(access, ended.signal).catch((error: unknown) => {
        if (ended.signal.aborted) return;
        this.#connection = { tag: "failed", val: hideToken(describe(error), token) };
        ended.abort();
      });
    }
    return this.#connection;
  }

  close(): Slack.Connection {
    this.#session?.ended.abort();
    this.#session = undefined;
    return (this.#connection = { tag: "closed" });
  }

  /** Slack ends a healthy connection every few hours, so this follows it until an attempt fails. */
  async #stayConnected(access: Access, ended: AbortSignal) {
    const client = await this.#newClient(access);
    ended.throwIfAborted();
    ended.addEventListener("abort", () => void client.disconnect());
    for (;;) {
      await Promise.race([
        client.start().catch((error: unknown) => {
          throw error instanceof Error ? error : new Error("Slack hung up before its hello");
        }),
        sleep(CONNECT_TIMEOUT_MS, undefined, { ref: false }).then(() => {
          throw new Error("Slack did not answer");
        }),
      ]);
      ended.throwIfAborted();
      this.#connection = { tag: "open" };
      await new Promise((resolve) => client.once("disconnected", resolve));
      ended.throwIfAborted();
      this.#connection = { tag: "connecting" };
      await sleep(PAUSE_BEFORE_RECONNECTING_MS, undefined, { signal: ended });
    }
  }

  async #newClient({ url, token, dispatcher }: Access): Promise<SocketModeClient> {
    // Loaded late: most workers never need it.
    const { LogLevel, SocketModeClient } = await import("@slack/socket-mode");
    const client = new SocketModeClient({
      appToken: token,
      dispatcher,
      // The library's own logger writes to stdout, which is Paperclip's channel.
      logger: {
        ...{ debug: ignore, info: ignore, warn: ignore, error: ignore },
        ...{ setLevel: ignore, setName: ignore, getLevel: () => LogLevel.ERROR },
      },
      // The library's reconnection gives up without telling anyone.
      autoReconnectEnabled: false,
      clientOptions: {
        slackApiUrl: url.href,
        retryConfig: { retries: 0 },
        rejectRateLimitedCalls: true,
      },
    });
    client.on("slack_event", ({ ack, body }: Envelope) => {
      ack().catch(ignore);
      const event = body?.event;
      const removed = event?.type === "reaction_removed";
      const { channel, ts } = event?.item ?? {};
      if ((removed || event?.type === "reaction_added") && channel && ts) {
        this.#onReaction({ channel, ts, user: event.user, emoji: event.reaction, removed });
      }
    });
    return client;
  }
}
