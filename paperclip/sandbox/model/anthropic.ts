/** Anthropic's Messages API, as far as Claude Code needs it. */

import { randomUUID } from "node:crypto";
import { questionOf } from "./provider.ts";
import type { Part, Provider } from "./provider.ts";

type Content = string | { type: string; text?: string; content?: Content }[];

interface Body {
  model: string;
  system?: Content;
  messages: { role: "system" | "user" | "assistant"; content: Content }[];
  tools?: { name: string }[];
}

const SHELL = "Bash";

function partsOf(from: Part["from"], content: Content = ""): Part[] {
  if (typeof content === "string") return [{ from, text: content }];
  return content.flatMap((block) =>
    block.type === "tool_result"
      ? { from: "shell", text: partsOf("shell", block.content)[0]?.text ?? "" }
      : { from, text: block.text ?? "" },
  );
}

const refusal = (status: number, type: string, message: string, headers = {}) => ({
  status,
  body: { type: "error", error: { type, message } },
  headers: { "x-should-retry": String(status === 429 || status >= 500), ...headers },
});

export const anthropic: Provider = {
  path: "/v1/messages",

  read(body) {
    const { model, system, messages, tools = [] } = body as Body;
    const said = messages.flatMap(({ role, content }) =>
      partsOf(role === "assistant" ? "model" : role, content),
    );
    const hasShell = tools.some(({ name }) => name === SHELL);
    return questionOf(model, [...partsOf("system", system), ...said], !hasShell);
  },

  write(reply, model, { input, output }) {
    const id = randomUUID();
    const call = { type: "tool_use", id: `toolu_${id}`, name: SHELL };
    const { block, opening, delta, stop_reason } =
      "run" in reply
        ? {
            block: { ...call, input: { command: reply.run } },
            opening: { ...call, input: {} },
            delta: {
              type: "input_json_delta",
              partial_json: JSON.stringify({ command: reply.run }),
            },
            stop_reason: "tool_use",
          }
        : {
            block: { type: "text", text: reply.say },
            opening: { type: "text", text: "" },
            delta: { type: "text_delta", text: reply.say },
            stop_reason: "end_turn",
          };
    const usage = { input_tokens: input, output_tokens: output };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model, usage };
    return {
      whole: { ...message, content: [block], stop_reason },
      events: [
        { type: "message_start", message: { ...message, content: [], stop_reason: null } },
        { type: "content_block_start", index: 0, content_block: opening },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason }, usage },
        { type: "message_stop" },
      ],
    };
  },

  refusals: (model, wait) => ({
    refusedKey: refusal(401, "authentication_error", "invalid x-api-key"),
    rateLimit: refusal(429, "rate_limit_error", "Too many input tokens in one minute.", {
      "retry-after": wait,
    }),
    usageLimit: refusal(429, "rate_limit_error", "The account has reached its usage limit.", {
      "retry-after": wait,
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
      "anthropic-ratelimit-unified-reset": Math.ceil(Date.now() / 1000) + wait,
    }),
    // Claude Code tells these two apart by their words.
    noCredit: refusal(400, "invalid_request_error", "Your credit balance is too low."),
    tooLong: refusal(
      400,
      "invalid_request_error",
      "prompt is too long: 1050000 tokens > 1000000 maximum",
    ),
    overloaded: refusal(529, "overloaded_error", "Overloaded"),
    unknownModel: refusal(404, "not_found_error", `model: ${model}`),
  }),
};
