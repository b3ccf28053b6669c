// `read_messages` gives every message once and in order, whichever way Slack's pages run.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { connect, listen, transports } from "./support.js";

const START = Math.floor(Date.now() / 1000) - 86_400;
const PAGE = 15;
const said = (n) => ({ user: "U1", ts: `${START + n * 7}.000100`, text: `Message ${n}` });
const MESSAGES = Array.from({ length: 130 }, (_, n) => said(n));
const PARENT = said(-1).ts;

function slackWhosePagesRun(direction) {
  return async (request, response) => {
    const asked = new URLSearchParams(await text(request));
    const [oldest, latest] = [asked.get("oldest") ?? 0, asked.get("latest") ?? Infinity].map(
      Number,
    );
    const within = MESSAGES.filter(({ ts }) => oldest < Number(ts) && Number(ts) < latest);
    const from = Number(asked.get("cursor"));
    const page = (direction === "forward" ? within : within.toReversed()).slice(from, from + PAGE);
    response.end(
      JSON.stringify({
        ok: true,
        channels: [{ id: "C0GENERAL", name: "general", is_member: true }],
        messages: page.toSorted((a, b) => b.ts - a.ts),
        response_metadata: {
          next_cursor: asked.has("channel") && from + PAGE < within.length ? `${from + PAGE}` : "",
        },
      }),
    );
  };
}

for (const direction of ["forward", "backward"]) {
  test(`a channel and a thread are read whole when pages run ${direction}`, async (t) => {
    const SLACK_API_URL = await listen(t, slackWhosePagesRun(direction));
    const env = { SLACK_API_URL, SLACK_BOT_TOKEN: "xoxb-test" };
    const { pages } = await connect(t, transports.stdio(t, [], env));
    const read = async (more) =>
      (await pages("read_messages", { channel: "general", limit: 40, ...more }, "messages"))
        .flat()
        .map(({ ts }) => ts);

    const oldestFirst = MESSAGES.map(({ ts }) => ts);
    assert.deepEqual(await read({ since: "2d" }), oldestFirst.toReversed());
    assert.deepEqual(await read({}), oldestFirst.toReversed());
    assert.deepEqual(await read({ thread: PARENT }), oldestFirst);
  });
}
