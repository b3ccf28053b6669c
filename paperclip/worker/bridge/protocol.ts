/** What the worker and a component's thread say to each other. */

import type { MessagePort } from "node:worker_threads";
import type { Exports, Types } from "../wit.ts";

export interface ThreadData {
  /** The URL of the folder that jco transpiled the component into. */
  component: string;
  /** Its core modules by file name, compiled once for all threads. */
  modules: Record<string, WebAssembly.Module>;
  /** Carries each `Answer`. */
  answers: MessagePort;
  /** Set to 1 once an answer is on the port. */
  answered: Int32Array;
}

export interface Start {
  hook: keyof Exports;
  args: unknown[];
}

export type Outcome = { kind: "returned"; value: unknown } | { kind: "failed"; message: string };

export type FromThread = { kind: "import"; from: string; name: string; args: unknown[] } | Outcome;

export type Answer = { value: unknown } | { error: Types.HostError };

/** Tidying up waits this long, so that it does not slow a hook's result on its way to the caller. */
export const RESULT_TRAVELS_MS = 20;
