import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher } from "undici";
import type { Company } from "../company.ts";
import { codeOf, HostFailure, messageOf, refused, withoutSql } from "../errors.ts";
import { describe, failureTag, rootCause, secondsToWait, undici } from "../network.ts";
import { refusedOver, slackUrl } from "../settings.ts";
import type { Settings } from "../settings.ts";
import { hideToken } from "../tokens.ts";
import type { Served, Slack } from "../wit.ts";

const TIMEOUT_MS = 10_000;
/** How long a hook waits to hear from a Slack that left an earlier call unanswered. */
const PATIENCE_MS = 1_000;

class Unanswered extends HostFailure {}

interface Line {
  url: URL;
  token: string;
  dispatcher: Dispatcher;
  timeoutMs: number;
}

/** A Slack that hangs costs a company one timeout, and then a second for each hook. */
export function slack(
  company: Company,
  settings: () => Promise<Settings>,
  timeoutMs = TIMEOUT_MS,
): Served<typeof Slack> {
  let hasGivenUp = false;

  async function access(saved: Settings) {
    const url = slackUrl(saved);
    const token = await company.tokens.get(saved, "botToken");
    if (!token) throw refusedOver("botToken", "it is not set.");
    return { url, token, route: await company.tokens.route(saved) };
  }

  /** An answer that comes too late for this hook still counts for the next. */
  async function answersAgain(line: Line) {
    const asked = post(line, "auth.test", [])
      .catch((error: unknown) => error)
      .then((outcome) => {
        if (!(outcome instanceof Unanswered)) company.silentSlack = undefined;
      });
    await Promise.race([asked, sleep(PATIENCE_MS)]);
    return company.silentSlack === undefined;
  }

  return {
    async call(method, args) {
      if (!/^\w+(\.\w+)+$/.test(method)) throw refused(`"${method}" is not a Slack method`);
      const { url, token, route } = await access(await settings());
      const line = { url, token, dispatcher: await company.network.dispatcher(route), timeoutMs };
      const way = `${url.href} ${route.proxyUrl ?? ""}`;
      hasGivenUp ||= company.silentSlack === way && !(await answersAgain(line));
      if (hasGivenUp) throw new HostFailure({ tag: "unavailable", val: "Slack does not answer" });
      try {
        return await post(line, method, args);
      } catch (error) {
        hasGivenUp = error instanceof Unanswered;
        if (hasGivenUp) company.silentSlack = way;
        throw error;
      }
    },

    async fingerprint(fresh) {
      if (fresh) company.tokens.reread();
      const saved = await settings();
      // Only Socket Mode needs this one, and `listen` says what is wrong with it.
      const appToken = await company.tokens.get(saved, "appToken").catch(messageOf);
      return hash("sha256", JSON.stringify([await access(saved), appToken])).slice(0, 16);
    },

    async listen(wanted) {
      try {
        const saved = await settings();
        const token = wanted && (await company.tokens.get(saved, "appToken"));
        if (!token) return company.socket.close();
        const dispatcher = await company.network.dispatcher(await company.tokens.route(saved));
        return company.socket.open({ url: slackUrl(saved), token, dispatcher });
      } catch (error) {
        company.socket.close();
        return { tag: "failed", val: withoutSql(error) };
      }
    },
  };
}

async function post(
  { url, token, dispatcher, timeoutMs }: Line,
  method: string,
  args: [string, string][],
): Promise<Slack.Reply> {
  // Paperclip's own `http.fetch` refuses private addresses, and knows no proxy.
  const { fetch } = await undici();
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(new URL(method, url), {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: new URLSearchParams(args),
      redirect: "manual",
      signal,
      dispatcher,
    });
    return {
      status: response.status,
      retryAfterSeconds: secondsToWait(response.headers.get("retry-after") ?? ""),
      body: hideToken(await response.text(), token),
    };
  } catch (error) {
    const hung = signal.aborted || codeOf(rootCause(error)) === "UND_ERR_CONNECT_TIMEOUT";
    const val = hideToken(describe(error), token);
    throw new (hung ? Unanswered : HostFailure)({ tag: failureTag(error), val });
  }
}
