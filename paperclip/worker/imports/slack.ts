import { setTimeout as sleep } from "node:timers/promises";
import type { Company } from "../company.ts";
import { codeOf, HostFailure, messageOf, refused, withoutSql } from "../errors.ts";
import { hideToken, slackUrl } from "../settings.ts";
import type { Settings } from "../settings.ts";
import type { Served, Slack } from "../wit.ts";

const TIMEOUT_MS = 10_000;
/** How long a hook waits to hear from a Slack that left an earlier call unanswered. */
const PATIENCE_MS = 1_000;

/** Failures to find, reach or trust the server, which come before any byte of the request. */
const NOTHING_SENT =
  /^E(CONNREFUSED|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH)$|CONNECT_TIMEOUT|CERT/;

class Unanswered extends HostFailure {}

/** A Slack that hangs costs a company one timeout, and then a second for each hook. */
export function slack(
  company: Company,
  settings: () => Promise<Settings>,
  timeoutMs = TIMEOUT_MS,
): Served<typeof Slack> {
  let hasGivenUp = false;

  /** An answer that comes too late for this hook still counts for the next. */
  async function answersAgain(api: URL, token: string) {
    const asked = post(new URL("auth.test", api), token, [], timeoutMs)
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
      const saved = await settings();
      const api = slackUrl(saved);
      const token = await company.tokens.get(saved, "botToken");
      if (!token) throw refused("slack.botToken is not set");
      hasGivenUp ||= company.silentSlack === api.href && !(await answersAgain(api, token));
      if (hasGivenUp) throw new HostFailure({ tag: "unavailable", val: "Slack does not answer" });
      try {
        return await post(new URL(method, api), token, args, timeoutMs);
      } catch (error) {
        hasGivenUp = error instanceof Unanswered;
        if (hasGivenUp) company.silentSlack = api.href;
        throw error;
      }
    },

    async listen(wanted) {
      try {
        const saved = await settings();
        const token = wanted && (await company.tokens.get(saved, "appToken"));
        return token ? company.socket.open(slackUrl(saved), token) : company.socket.close();
      } catch (error) {
        company.socket.close();
        return { tag: "failed", val: withoutSql(error) };
      }
    },
  };
}

async function post(
  url: URL,
  token: string,
  args: [string, string][],
  timeoutMs: number,
): Promise<Slack.Reply> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    // Paperclip's own `http.fetch` refuses loopback addresses.
    const response = await fetch(url, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: new URLSearchParams(args),
      redirect: "manual",
      signal,
    });
    const retryAfter = response.headers.get("retry-after") ?? "";
    return {
      status: response.status,
      retryAfterSeconds: /^\d{1,9}$/.test(retryAfter) ? Number(retryAfter) : undefined,
      body: hideToken(await response.text(), token),
    };
  } catch (error) {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    const tag = NOTHING_SENT.test(String(codeOf(cause))) ? "unavailable" : "outcome-unknown";
    const hung = signal.aborted || codeOf(cause) === "UND_ERR_CONNECT_TIMEOUT";
    throw new (hung ? Unanswered : HostFailure)({
      tag,
      val: hideToken(messageOf(cause) || String(codeOf(cause)), token),
    });
  }
}
