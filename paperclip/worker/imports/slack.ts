import type { Company } from "../company.ts";
import { codeOf, HostFailure, messageOf, refused } from "../errors.ts";
import { hideToken, slackUrl } from "../settings.ts";
import type { Settings } from "../settings.ts";
import type { Served, Slack } from "../wit.ts";

const TIMEOUT_MS = 10_000;

/** Failures to find, reach or trust the server, which come before any byte of the request. */
const NOTHING_SENT =
  /^E(CONNREFUSED|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH)$|CONNECT_TIMEOUT|CERT/;

export function slack(company: Company, settings: () => Promise<Settings>): Served<typeof Slack> {
  return {
    async call(method, args) {
      if (!/^\w+(\.\w+)+$/.test(method)) throw refused(`"${method}" is not a Slack method`);
      const saved = await settings();
      const url = new URL(method, slackUrl(saved));
      const token = await company.tokens.get(saved, "botToken");
      if (!token) throw refused("slack.botToken is not set");
      return post(url, token, args);
    },

    async listen(wanted) {
      try {
        const saved = await settings();
        const token = wanted && (await company.tokens.get(saved, "appToken"));
        return token ? company.socket.open(slackUrl(saved), token) : company.socket.close();
      } catch (error) {
        company.socket.close();
        return { tag: "failed", val: messageOf(error) };
      }
    },
  };
}

async function post(url: URL, token: string, args: [string, string][]): Promise<Slack.Reply> {
  try {
    // Paperclip's own `http.fetch` refuses loopback addresses.
    const response = await fetch(url, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: new URLSearchParams(args),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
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
    throw new HostFailure({
      tag,
      val: hideToken(messageOf(cause) || String(codeOf(cause)), token),
    });
  }
}
