import { setTimeout as sleep } from "node:timers/promises";

type Truthy<Value> = Exclude<Value, false | 0 | "" | null | undefined>;

/** Polls until `check` gives something truthy, and returns it. A throw counts as "not yet". */
export async function until<Value>(
  what: string,
  check: () => Value | Promise<Value>,
  { timeoutMs = 180_000, everyMs = 250 } = {},
): Promise<Truthy<Value>> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    let cause: unknown;
    try {
      const value = await check();
      if (value) return value as Truthy<Value>;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadline) {
      throw new Error(`Waited ${timeoutMs / 1000} s in vain until ${what}`, { cause });
    }
    await sleep(everyMs);
  }
}
