/** OpenAI's Responses API, as far as Codex needs it. */

import { randomUUID } from "node:crypto";
import { questionOf } from "./provider.ts";
import type { Part, Provider } from "./provider.ts";

type Content = string | { text?: string }[];

interface Body {
  model: string;
  instructions?: string;
  input: { type: string; role?: string; content?: Content; output?: Content }[];
  /** Codex asks for a session's title as JSON. */
  text?: { format?: object };
}

const textOf = (content: Content = "") =>
  typeof content === "string" ? content : content.map(({ text }) => text).join("\n");

function partOf({ role, content, output }: Body["input"][number]): Part {
  if (output !== undefined) return { from: "shell", text: textOf(output) };
  const from = role === "user" ? "user" : role === "developer" ? "system" : "model";
  return { from, text: textOf(content ?? "") };
}

const INVALID = "invalid_request_error";

const refusal = (
  status: number,
  type: string,
  code: string | null,
  message: string,
  more = {},
) => ({
  status,
  body: { error: { type, code, message, ...more } },
});

export const openAi: Provider = {
  path: "/v1/responses",

  read(body) {
    const { model, instructions = "", input, text } = body as Body;
    const parts: Part[] = [{ from: "system", text: instructions }, ...input.map(partOf)];
    return questionOf(model, parts, text?.format !== undefined);
  },

  write(reply, _model, { input, output }) {
    const id = randomUUID();
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
    const response = { id: `resp_${id}`, usage };
    const message = { type: "message", id: `msg_${id}`, role: "assistant" };
    const call = { type: "function_call", id: `fc_${id}`, call_id: id, name: "exec_command" };
    const item =
      "run" in reply
        ? { ...call, arguments: JSON.stringify({ cmd: reply.run }) }
        : { ...message, content: [{ type: "output_text", text: reply.say }] };
    const typing =
      "run" in reply
        ? []
        : [
            { type: "response.output_item.added", item: { ...message, content: [] } },
            { type: "response.output_text.delta", item_id: message.id, delta: reply.say },
          ];
    return {
      whole: { ...response, output: [item] },
      events: [
        { type: "response.created", response: { id: response.id } },
        ...typing,
        { type: "response.output_item.done", item },
        { type: "response.completed", response },
      ],
    };
  },

  refusals: (model, wait) => ({
    refusedKey: refusal(401, INVALID, "invalid_api_key", "Incorrect API key provided."),
    rateLimit: {
      ...refusal(
        429,
        "tokens",
        "rate_limit_exceeded",
        `Rate limit reached. Try again in ${wait}s.`,
      ),
      headers: { "retry-after": wait },
    },
    usageLimit: refusal(429, "usage_limit_reached", null, "The usage limit has been reached", {
      plan_type: "plus",
      resets_at: Math.ceil(Date.now() / 1000) + wait,
    }),
    noCredit: refusal(429, "insufficient_quota", "insufficient_quota", "The quota is used up."),
    tooLong: refusal(
      400,
      INVALID,
      "context_length_exceeded",
      "The input exceeds the context window.",
    ),
    overloaded: refusal(503, "server_error", "server_is_overloaded", "The server is overloaded."),
    unknownModel: refusal(404, INVALID, "model_not_found", `The model ${model} does not exist.`),
  }),
};
