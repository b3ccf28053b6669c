/** Four weeks of made-up talk in one channel. The Slack stand-in cannot date a message in the past. */

import { once } from "node:events";
import { createServer } from "node:http";
import type { IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { SlackMessage, SlackStandIn } from "../sandbox/slack.ts";

export const APPROVED_RULE =
  "From now on, every migration needs a tested rollback before it is merged.";
const RULES = [
  APPROVED_RULE,
  "Never deploy the checkout on a Friday afternoon.",
  "Always link the issue in the pull request description.",
];

const EXCHANGES = [
  [
    "The checkout latency is up again after the Postgres upgrade.",
    "Do we have data on which query it is?",
  ],
  ["Can someone review the Stripe webhook change?", "LGTM, ship it."],
  [
    "The Docker build fails on staging:\n```\nnpm ci: lockfile out of date\n```",
    "Fixed, the lockfile was stale.",
  ],
  ["I would move the search index to a nightly job. Any objections?", "Sounds good to me."],
  [
    "Plan for today:\n- checkout tests\n- Postgres indexes\n- Grafana alerts",
    "I can take the alerts.",
  ],
  [
    "The catalogue import finished, with twelve duplicates.",
    "What do the numbers look like against last week?",
  ],
  ["Staging has the new checkout flow.", "Approved, go ahead."],
] as const;

/** When exchanges start, in UTC: busy before lunch and in mid-afternoon. */
const HOURS = [9, 10, 10, 11, 11, 13, 14, 15, 15, 15, 16, 17];
const DAYS = 28;
const DAY_SECONDS = 86_400;

type Message = SlackMessage & { thread_ts?: string; reply_count?: number; latest_reply?: string };

function* talk(first: string, second: string): Generator<Message> {
  const today = Math.floor(Date.now() / 1000 / DAY_SECONDS);
  const tsAt = (day: number, hour: number, minute: number) =>
    `${day * DAY_SECONDS + hour * 3600 + minute * 60}.000100`;
  for (let day = today - DAYS; day < today; day++) {
    if ([0, 6].includes(new Date(day * DAY_SECONDS * 1000).getUTCDay())) continue;
    for (const [slot, hour] of HOURS.entries()) {
      const exchange = EXCHANGES[(day + slot) % (EXCHANGES.length + 2)];
      if (!exchange) continue;
      const [ts, answeredAt] = [tsAt(day, hour, slot * 4), tsAt(day, hour, slot * 4 + 7)];
      // Each thread costs Kiki a call, so only some exchanges are threads.
      const thread = slot % 6 === 0 ? { thread_ts: ts } : undefined;
      const replies = thread && { ...thread, reply_count: 1, latest_reply: answeredAt };
      yield { ts, user: first, text: exchange[0], ...replies };
      yield { ts: answeredAt, user: second, text: exchange[1], ...thread };
    }
  }
  for (const [index, rule] of RULES.entries()) {
    yield { ts: tsAt(today - 2 - index, 12, 0), user: second, text: rule };
  }
}

/** The same stand-in at a new `apiUrl`, which lasts as long as this process. */
export async function withHistory(slack: SlackStandIn, channel: string): Promise<SlackStandIn> {
  const messages = [...talk(slack.userIds.sam ?? "", slack.userIds.alice ?? "")];
  messages.sort((a, b) => a.ts.localeCompare(b.ts));

  async function answer(request: IncomingMessage): Promise<unknown> {
    const method = request.url?.slice(1) ?? "";
    const body = new URLSearchParams(await text(request));
    const isOurs = body.get("channel") === slack.channelIds[channel];
    if (isOurs && method === "conversations.replies") {
      return {
        ok: true,
        messages: messages.filter(({ thread_ts }) => thread_ts === body.get("ts")),
      };
    }
    if (isOurs && method === "conversations.history") {
      const [oldest, latest] = [Number(body.get("oldest")), Number(body.get("latest") ?? Infinity)];
      const shown = ({ ts, thread_ts = ts }: Message) =>
        thread_ts === ts && Number(ts) > oldest && Number(ts) < latest;
      return { ok: true, messages: messages.filter(shown).toReversed() };
    }
    const headers = { authorization: request.headers.authorization ?? "" };
    return (await fetch(slack.apiUrl + method, { method: "POST", headers, body })).json();
  }

  const server = createServer((request, response) => {
    answer(request).then(
      (reply) => response.end(JSON.stringify(reply)),
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { ...slack, apiUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}
