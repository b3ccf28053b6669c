/** Turns what Paperclip throws into the WIT's `host-error`. */

import { JSONRPC_ERROR_CODES, PLUGIN_RPC_ERROR_CODES } from "@paperclipai/plugin-sdk/protocol";
import type { Types } from "./wit.ts";

/** A failure whose case is already known. */
export class HostFailure extends Error {
  readonly error: Types.HostError;

  constructor(error: Types.HostError) {
    super("val" in error ? error.val : error.tag);
    this.error = error;
  }
}

export function refused(why: string): HostFailure {
  return new HostFailure({ tag: "refused", val: why });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

/** What a failed import tells the component. Unless it was a write, nothing changed. */
export function toHostError(error: unknown): Types.HostError {
  if (error instanceof HostFailure) return error.error;
  if (codeOf(error) === JSONRPC_ERROR_CODES.METHOD_NOT_FOUND) return { tag: "unsupported" };
  return { tag: "unavailable", val: withoutSql(error) };
}

/** An error's message. A database's quotes its whole statement and parameters. */
export function withoutSql(error: unknown): string {
  return messageOf(error).replace(/Failed query:.*/s, "Paperclip's database failed a query");
}

/** What Paperclip says when it turns a write down before changing anything. */
const REFUSALS = [
  /^Issue (has no assigned agent|is not wakeable|is blocked by unresolved|cannot be blocked by itself)/,
  /^Agent (is not invokable|wakeup was skipped)/,
  /^(Agent|Company|Project) (is paused|cannot start|is not active)/,
  /^Cannot assign work to/,
  /^(Assignee agent|Assignee user|Project) not found/,
  /^(Assignee|Blocked-by issues) must belong to/,
  /^in_progress issues require an assignee/,
  /^Blocking relations cannot contain cycles/,
  /^Unable to resolve responsible user/,
  /^actorUserId ".*" (is not an active human member|has viewer)/,
];

/** Awaits a write. Paperclip gives refusals and breakdowns one code, so their text tells them apart. */
export async function written<Value>(write: Promise<Value>): Promise<Value> {
  try {
    return await write;
  } catch (error) {
    const failure = toHostError(error);
    const [code, message] = [codeOf(error), messageOf(error)];
    const isKnown = error instanceof HostFailure || failure.tag !== "unavailable";
    if (isKnown || code === PLUGIN_RPC_ERROR_CODES.INVOCATION_SCOPE_DENIED) {
      throw new HostFailure(failure);
    }
    if (/^(Issue|Agent) not found/.test(message)) throw new HostFailure({ tag: "not-found" });
    const wasRefused =
      code === PLUGIN_RPC_ERROR_CODES.CAPABILITY_DENIED ||
      REFUSALS.some((words) => words.test(message));
    throw new HostFailure({ tag: wasRefused ? "refused" : "outcome-unknown", val: failure.val });
  }
}

/** For `.catch` on a file operation: a path that leads nowhere is none. */
export function noneIfMissing(error: unknown): undefined {
  const missing = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"];
  if (missing.includes(String(codeOf(error)))) return undefined;
  throw error;
}
