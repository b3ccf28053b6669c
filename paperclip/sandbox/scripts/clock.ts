/** Loaded into the server before Paperclip: SIGUSR2 runs Paperclip's own recovery sweep now. */

const interval = Number(process.env.HEARTBEAT_SCHEDULER_INTERVAL_MS);
/** Sweeps that follow each other faster would only overlap. */
const SHORTEST_GAP_MS = 2_000;
const setIntervalAsUsual = globalThis.setInterval;

let sweep: (() => void) | undefined;
let hurriedAt = -Infinity;

// Paperclip offers no way to start its sweep, so the timer is recognised by its unusual interval.
globalThis.setInterval = ((callback: () => void, ms?: number, ...rest: []) => {
  if (ms === interval) sweep = callback;
  return setIntervalAsUsual(callback, ms, ...rest);
}) as typeof setInterval;

process.on("SIGUSR2", () => {
  if (performance.now() - hurriedAt < SHORTEST_GAP_MS) return;
  hurriedAt = performance.now();
  sweep?.();
});

export {};
