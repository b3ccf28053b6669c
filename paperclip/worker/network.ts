/** The way out. Paperclip gives a worker no proxy or certificate variables, so these are settings. */

import { getCACertificates } from "node:tls";
import type { Dispatcher } from "undici";
import { codeOf, messageOf } from "./errors.ts";

export interface Route {
  proxyUrl?: string;
  /** `user:password` */
  proxyLogin?: string;
  /** PEM, trusted besides Node's own authorities. */
  caCertificates?: string;
}

/** Loaded late: a worker without Slack or a webhook never needs it. */
export const undici = () => import("undici");

export class Network {
  #last?: { route: string; dispatcher: Promise<Dispatcher> };

  /** The same dispatcher, with its open connections, for as long as the route stays the same. */
  dispatcher(route: Route): Promise<Dispatcher> {
    const key = JSON.stringify(route);
    if (this.#last?.route !== key) this.#last = { route: key, dispatcher: newDispatcher(route) };
    return this.#last.dispatcher;
  }
}

async function newDispatcher({ proxyUrl, proxyLogin, caCertificates }: Route) {
  const { Agent, ProxyAgent } = await undici();
  const ca = caCertificates ? [...getCACertificates(), caCertificates] : undefined;
  // Socket Mode needs a connection of its own.
  const tls = { ca, allowH2: false };
  if (!proxyUrl) return new Agent({ connect: tls });
  const token = proxyLogin && `Basic ${Buffer.from(proxyLogin).toString("base64")}`;
  return new ProxyAgent({ uri: proxyUrl, token, requestTls: tls, proxyTls: tls });
}

/** `fetch` and Slack's library each wrap what went wrong in an error that says little. */
export function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

export function describe(error: unknown): string {
  const cause = rootCause(error);
  return messageOf(cause) || String(codeOf(cause));
}

/** Failures to find, reach or trust the server or the proxy, which come before any byte of the request. */
const NOTHING_SENT =
  /^E(CONNREFUSED|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH)\b|CONNECT_TIMEOUT|CERT|UNABLE_TO_VERIFY|Proxy response/;

export function failureTag(error: unknown) {
  const wasNotSent = NOTHING_SENT.test(`${String(codeOf(rootCause(error)))} ${describe(error)}`);
  return wasNotSent ? "unavailable" : "outcome-unknown";
}

/** `Retry-After` holds seconds or a date. */
export function secondsToWait(header: string): number | undefined {
  if (/^\d{1,9}$/.test(header)) return Number(header);
  const seconds = Math.ceil((Date.parse(header) - Date.now()) / 1000);
  return seconds > 0 && seconds < 1e9 ? seconds : undefined;
}
