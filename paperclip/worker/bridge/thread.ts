/** Runs the component. Its imports are synchronous, so each blocks this thread until the worker answers. */

import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { collectGarbage } from "./garbage.ts";
import { RESULT_TRAVELS_MS } from "./protocol.ts";
import type { Answer, FromThread, Outcome, Start, ThreadData } from "./protocol.ts";
import { inertWasi } from "./wasi.ts";

type Instantiate = (
  coreModule: (file: string) => WebAssembly.Module | undefined,
  imports: object,
) => Record<Start["hook"], (...args: unknown[]) => unknown>;

const { component, modules, answers, answered } = workerData as ThreadData;
const { instantiate } = (await import(new URL("kiki.js", component).href)) as {
  instantiate: Instantiate;
};

function tell(message: FromThread) {
  parentPort?.postMessage(message);
}

function callImport(from: string, name: string, args: unknown[]): unknown {
  Atomics.store(answered, 0, 0);
  tell({ kind: "import", from, name, args });
  // The worker stores, then notifies, so the notice of an answer that was already read can come late.
  while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
  const answer = receiveMessageOnPort(answers)?.message as Answer;
  return "error" in answer ? { tag: "err", val: answer.error } : answer.value;
}

function byName(member: (name: string) => unknown): object {
  return new Proxy({}, { get: (_target, name: string) => member(name) });
}

/** A fresh instance, good for one hook. */
function newInstance(): (start: Start) => Outcome {
  const wasi = inertWasi();
  const imports = byName((id) => {
    const from = /^kiki:plugin\/([a-z-]+)/.exec(id)?.[1];
    return byName((name) =>
      from ? (...args: unknown[]) => callImport(from, name, args) : wasi.standIn(id, name),
    );
  });
  const hooks = instantiate((file) => modules[file], imports);
  return ({ hook, args }) => {
    try {
      return { kind: "returned", value: hooks[hook](...args) };
    } catch (error) {
      const { payload } = error as { payload?: string };
      return {
        kind: "failed",
        message: payload ?? `Kiki crashed: ${wasi.stderr() || String(error)}`,
      };
    }
  };
}

// Making an instance takes longer than a small hook, so it is done while nobody waits.
let spare: ReturnType<typeof newInstance> | undefined = newInstance();
parentPort?.on("message", (start: Start) => {
  const runHook = spare ?? newInstance();
  spare = undefined;
  tell(runHook(start));
  setTimeout(() => {
    spare ??= newInstance();
    collectGarbage();
  }, RESULT_TRAVELS_MS);
});
