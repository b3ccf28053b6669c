/** V8 lets many sweeps' rows and instances pile up before it collects, and then keeps the room. */

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const WORTH_COLLECTING_BYTES = 10e6;

// Paperclip starts the worker, so no flag can be given on its command line.
setFlagsFromString("--expose-gc");
// Or the space for new objects grows to more than all the rest.
setFlagsFromString("--semi-space-growth-factor=1");
const collect = runInNewContext("gc") as () => void;

function heldBytes() {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

let leastBytes = Infinity;

/** Frees what hooks left on this thread. */
export function collectGarbage() {
  if (heldBytes() - leastBytes > WORTH_COLLECTING_BYTES || leastBytes === Infinity) collect();
  leastBytes = Math.min(leastBytes, heldBytes());
}
