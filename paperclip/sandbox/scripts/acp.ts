/** Stands in for a model behind the Agent Client Protocol, which is Paperclip's default engine. */

import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { wake } from "./wake.ts";
import type { Wake } from "./wake.ts";

/** The failures that an agent can report without any words. */
export type FailureCategory = "limit" | "access" | "service" | "request" | "connection";

/** What a scripted ACP agent has to work with. A script that throws fails with the error's text. */
export interface Turn extends Wake {
  /** The whole prompt. */
  told: string;
  /** Prints text. Paperclip posts it as the agent's comment, also if the run then fails. */
  say: (text: string) => void;
  /** Sets the tokens that the run reports. */
  useTokens: (count: number) => void;
  /** Ends the run with a failure of this category, once the script returns. */
  failWith: (category: FailureCategory) => void;
}

/** A prompt as a model would have got it, instructions included. */
export interface Prompt {
  prompt: string;
  sessionId: string;
  runId: string;
  issueId: string;
}

interface Request {
  id?: number;
  method?: string;
  params: { sessionId: string; prompt: { text?: string }[] };
}

const INTERNAL_ERROR = -32603;
const NEEDS_LOGIN = { code: -32000, message: "Authentication required" };

const send = (message: object) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

/**
 * Answers Paperclip on stdio until it hangs up, and appends each prompt to the file `record`.
 * Without a script, the agent's login has expired.
 */
export function serve(script: ((turn: Turn) => unknown) | null, data: unknown, record: string) {
  let promptId: number | undefined;

  async function takeTurn({ sessionId, prompt: parts }: Request["params"]) {
    const given = await wake(data);
    const prompt = parts.map(({ text }) => text).join("\n");
    const seen: Prompt = { prompt, sessionId, runId: given.runId, issueId: given.issueId };
    appendFileSync(record, `${JSON.stringify(seen)}\n`);
    // Paperclip drops a usage that equals the session's last, so the usual one varies.
    let tokens = 1_000 + (process.pid % 1_000);
    let failure: object | undefined;
    await script?.({
      ...given,
      told: prompt,
      say(text) {
        const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text } };
        send({ method: "session/update", params: { sessionId, update } });
      },
      useTokens: (count) => (tokens = count),
      failWith(category) {
        const sessionFailure = { severity: "error", category };
        failure = { _meta: { jetbrains: { air: { version: 1, sessionFailure } } } };
      },
    });
    const outputTokens = Math.floor(tokens / 10);
    const usage = { inputTokens: tokens - outputTokens, outputTokens, totalTokens: tokens };
    return { stopReason: "end_turn", ...(failure ?? (tokens > 0 && { usage })) };
  }

  async function answer({ id, method, params }: Request): Promise<object> {
    switch (method) {
      case "initialize":
        return { protocolVersion: 1, agentCapabilities: { loadSession: true }, authMethods: [] };
      case "session/new":
        return { sessionId: randomUUID() };
      case "session/prompt":
        promptId = id;
        return takeTurn(params);
      default:
        return {};
    }
  }

  const lines = createInterface({ input: process.stdin });
  lines.on("close", () => process.exit());
  lines.on("line", (line) => {
    const request = JSON.parse(line) as Request;
    const { id, method } = request;
    if (method === "session/cancel") send({ id: promptId, result: { stopReason: "cancelled" } });
    if (id === undefined) return;
    if (!script && method?.startsWith("session/")) {
      send({ id, error: NEEDS_LOGIN });
      return;
    }
    answer(request).then(
      (result) => send({ id, result }),
      (error: unknown) => {
        const message = `Internal error: ${(error as Error).message}`;
        send({ id, error: { code: INTERNAL_ERROR, message } });
      },
    );
  });
}
