/** Runs hooks on a few threads and serves their imports. */

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { MessageChannel, Worker } from "node:worker_threads";
import { toHostError } from "../errors.ts";
import type { Exports } from "../wit.ts";
import { collectGarbage } from "./garbage.ts";
import { RESULT_TRAVELS_MS } from "./protocol.ts";
import type { Answer, FromThread, Start, ThreadData } from "./protocol.ts";

/** Functions by interface and name. */
export type Imports = Partial<
  Record<string, Partial<Record<string, (...args: never[]) => unknown>>>
>;

export interface BridgeOptions {
  thread: URL;
  component: URL;
  /** The time that a hook may spend in the component. Paperclip gives a route 30 s. */
  computeLimitMs?: number;
  /** The same with its imports. The company's other hooks wait meanwhile. */
  totalLimitMs?: number;
}

const THREADS_KEPT = 3;

export class Bridge {
  readonly #options: Required<BridgeOptions>;
  readonly #modules: ThreadData["modules"];
  readonly #idle: Thread[] = [];

  constructor(options: BridgeOptions) {
    this.#options = { computeLimitMs: 20_000, totalLimitMs: 120_000, ...options };
    this.#modules = compileAllIn(options.component);
  }

  /** Runs one hook on a fresh instance. Imports are served in the caller's async context. */
  async run<Name extends keyof Exports>(
    imports: Imports,
    hook: Name,
    ...args: Parameters<Exports[Name]>
  ): Promise<ReturnType<Exports[Name]>> {
    const thread = this.#idle.pop() ?? new Thread(this.#options, this.#modules);
    const outcome = await this.#serve(thread, imports, { hook, args }).catch((error: unknown) => {
      thread.end();
      throw error;
    });
    if (this.#idle.length < THREADS_KEPT) this.#idle.push(thread);
    else thread.end();
    setTimeout(collectGarbage, RESULT_TRAVELS_MS).unref();
    if (outcome.kind === "failed") throw new Error(outcome.message);
    return outcome.value as ReturnType<Exports[Name]>;
  }

  async #serve(thread: Thread, imports: Imports, start: Start) {
    const { computeLimitMs, totalLimitMs } = this.#options;
    const deadline = performance.now() + totalLimitMs;
    let computeLeftMs = computeLimitMs;
    thread.start(start);
    for (;;) {
      const resumedAt = performance.now();
      const message = await thread.next(computeLeftMs);
      if (!message) throw stopped("computed", computeLimitMs);
      if (message.kind !== "import") return message;
      if (performance.now() > deadline) throw stopped("ran", totalLimitMs);
      computeLeftMs -= performance.now() - resumedAt;
      const serve = imports[message.from]?.[message.name];
      if (!serve) throw new Error(`This hook may not call ${message.from}.${message.name}.`);
      try {
        thread.answer({ value: await serve(...(message.args as never[])) });
      } catch (error) {
        thread.answer({ error: toHostError(error) });
      }
    }
  }
}

function compileAllIn(folder: URL) {
  const files = readdirSync(folder).filter((file) => file.endsWith(".wasm"));
  const compile = (file: string) => new WebAssembly.Module(readFileSync(new URL(file, folder)));
  return Object.fromEntries(files.map((file) => [file, compile(file)]));
}

function stopped(did: string, limitMs: number): Error {
  return new Error(`Kiki ${did} for more than ${limitMs / 1000} s and was stopped.`);
}

class Thread {
  readonly #worker: Worker;
  readonly #answers = new MessageChannel();
  readonly #answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

  constructor({ thread, component }: BridgeOptions, modules: ThreadData["modules"]) {
    const answers = this.#answers.port2;
    const workerData: ThreadData = {
      component: component.href,
      modules,
      answers,
      answered: this.#answered,
    };
    // The thread gets a stdout of its own: the worker's is Paperclip's channel.
    this.#worker = new Worker(thread, { workerData, transferList: [answers], stdout: true });
  }

  start(start: Start) {
    this.#worker.postMessage(start);
  }

  /** The thread's next message, or none if it takes longer than this. */
  async next(limitMs: number): Promise<FromThread | undefined> {
    const limit = new AbortController();
    const timer = setTimeout(limit.abort.bind(limit), Math.max(limitMs, 0));
    try {
      return (await once(this.#worker, "message", { signal: limit.signal }))[0] as FromThread;
    } catch (error) {
      if (limit.signal.aborted) return undefined;
      throw error;
    } finally {
      clearTimeout(timer);
      this.#worker.unref();
    }
  }

  answer(answer: Answer) {
    this.#answers.port1.postMessage(answer);
    Atomics.store(this.#answered, 0, 1);
    Atomics.notify(this.#answered, 0);
  }

  end() {
    void this.#worker.terminate();
  }
}
