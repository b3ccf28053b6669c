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

/** What Paperclip says when it turns an edit down before changing anything. */
const REFUSALS = [
  /^Issue (is blocked by unresolved|cannot be blocked by itself)/,
  /^Cannot assign work to/,
  /^(Assignee agent|Assignee user|Project) not found/,
  /^(Assignee|Blocked-by issues) must belong to/,
  /^in_progress issues require an assignee/,
  /^Blocking relations cannot contain cycles/,
  /^Unable to resolve responsible user/,
  /^actorUserId ".*" (is not an active human member|has viewer)/,
];

/** What Paperclip's database, sockets and JavaScript say when they break, at any step of a call. */
const BREAKDOWNS = [
  /Failed query|deadlock detected|could not serialize|canceling statement|terminating connection/,
  /\b(E(CONN[A-Z]+|PIPE|TIMEDOUT|NOSPC|NOMEM|MFILE)|CONNECT(ION)?_[A-Z]+)\b/,
  /^Cannot (read|set|destructure) propert|is not (a function|defined|iterable)$|^$/,
];

/**
 * Awaits an edit. Paperclip gives refusals and breakdowns one code, so their text tells them apart.
 * An unknown text may have come after the write, and to repeat that could do harm.
 */
export function written<Value>(write: Promise<Value>): Promise<Value> {
  return answered(write, (message) => REFUSALS.some((words) => words.test(message)));
}

/**
 * Awaits a wake. Each version of Paperclip has new reasons to turn one down, and all come before the
 * run is queued. So an unknown text is a refusal, and no agent is blamed for ignoring that wake.
 */
export function woken<Value>(wake: Promise<Value>): Promise<Value> {
  return answered(wake, (message) => !BREAKDOWNS.some((words) => words.test(message)));
}

async function answered<Value>(call: Promise<Value>, isRefusal: (message: string) => boolean) {
  try {
    return await call;
  } catch (error) {
    const failure = toHostError(error);
    const [code, message] = [codeOf(error), messageOf(error)];
    const isKnown = error instanceof HostFailure || failure.tag !== "unavailable";
    if (isKnown || code === PLUGIN_RPC_ERROR_CODES.INVOCATION_SCOPE_DENIED) {
      throw new HostFailure(failure);
    }
    if (/^(Issue|Agent) not found/.test(message)) throw new HostFailure({ tag: "not-found" });
    const { TIMEOUT, WORKER_UNAVAILABLE, CAPABILITY_DENIED } = PLUGIN_RPC_ERROR_CODES;
    const wasLost = code === undefined || code === TIMEOUT || code === WORKER_UNAVAILABLE;
    const wasRefused = code === CAPABILITY_DENIED || (!wasLost && isRefusal(message));
    throw new HostFailure({ tag: wasRefused ? "refused" : "outcome-unknown", val: failure.val });
  }
}

/** For `.catch` on a file operation: a path that leads nowhere is none. */
export function noneIfMissing(error: unknown): undefined {
  const missing = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"];
  if (missing.includes(String(codeOf(error)))) return undefined;
  throw error;
}
