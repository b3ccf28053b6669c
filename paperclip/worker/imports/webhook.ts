import { hash } from "node:crypto";
import type { Dispatcher } from "undici";
import { isLoopback } from "../../secrets.ts";
import type { Company } from "../company.ts";
import { codeOf, HostFailure, toHostError } from "../errors.ts";
import { failureTag, rootCause, secondsToWait, undici } from "../network.ts";
import { refusedOver } from "../settings.ts";
import type { Settings } from "../settings.ts";
import type { Served, Webhook } from "../wit.ts";

const TIMEOUT_MS = 10_000;
const LONGEST_ANSWER_BYTES = 100_000;

type Outcomes = Webhook.ProgressEnded["val"];

export function webhook(
  company: Company,
  settings: () => Promise<Settings>,
  timeoutMs = TIMEOUT_MS,
): Served<typeof Webhook> {
  async function address() {
    const secret = await company.tokens.get(await settings(), "webhookUrl");
    if (secret === undefined) throw refusedOver("webhookUrl", "it is not set.");
    return new URL(secret);
  }

  /** Paperclip answers only while a hook lasts, so all that a post needs of it is asked for here. */
  async function sender() {
    const [url, route] = [await address(), await company.tokens.route(await settings())];
    const way = isLoopback(url) ? { caCertificates: route.caCertificates } : route;
    const dispatcher = await company.webhook.network.dispatcher(way);
    return (post: Webhook.Post) => send(url, post, dispatcher, timeoutMs);
  }

  return {
    async fingerprint(fresh) {
      if (fresh) company.tokens.reread();
      return hash("sha256", (await address()).href).slice(0, 16);
    },

    send: async (post) => (await sender())(post),

    async start(batch, posts) {
      const latest = { batch, progress: { tag: "under-way" } as Webhook.Progress };
      company.webhook.latest = latest;
      const ready = sender();
      await Promise.allSettled([ready]);
      void inOrder(posts, ready).then((val) => {
        latest.progress = { tag: "ended", val };
        company.hooks.onWebhookBatch();
      });
    },

    progressOf(batch) {
      const { latest } = company.webhook;
      return latest?.batch === batch ? latest.progress : { tag: "forgotten" };
    },
  };
}

async function inOrder(
  posts: Webhook.Post[],
  sender: Promise<(post: Webhook.Post) => Promise<Webhook.Reply>>,
): Promise<Outcomes> {
  const outcomes: Outcomes = [];
  try {
    for (const post of posts) {
      const val = await (await sender)(post);
      outcomes.push({ tag: "ok", val });
      if (val.status >= 300) break;
    }
  } catch (error) {
    outcomes.push({ tag: "err", val: toHostError(error) });
  }
  return outcomes;
}

async function send(
  address: URL,
  { query, headers, body }: Webhook.Post,
  dispatcher: Dispatcher,
  timeoutMs: number,
): Promise<Webhook.Reply> {
  const { request } = await undici();
  const [url, signal] = [new URL(address), AbortSignal.timeout(timeoutMs)];
  for (const [name, value] of query) url.searchParams.set(name, value);
  try {
    const answer = await request(url, {
      method: "POST",
      headers: { ...Object.fromEntries(headers), ...loginIn(url) },
      body,
      signal,
      dispatcher,
    });
    const status = answer.statusCode;
    // The status settles it, even if the rest of the answer never comes.
    const text = status === 429 ? await answer.body.text().catch(() => "") : "";
    void answer.body.dump();
    const retryAfterSeconds = secondsToWait(String(answer.headers["retry-after"]));
    return { status, retryAfterSeconds, body: text.slice(0, LONGEST_ANSWER_BYTES) };
  } catch (error) {
    // Only the code, since an error's message can name the host.
    const code = signal.aborted ? "timed out" : codeOf(rootCause(error));
    const val = typeof code === "string" ? code : "no reason given";
    throw new HostFailure({ tag: failureTag(error), val });
  }
}

/** As in `https://user:password@ntfy.example.com/alerts`. */
function loginIn({ username, password }: URL) {
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64");
  return username || password ? { authorization: `Basic ${login}` } : {};
}
