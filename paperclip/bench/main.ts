/** Takes the measurements of `cargo xtask bench` that need the real Paperclip, and prints them as JSON. */

import { Server } from "../sandbox/server.ts";
import { measureNight } from "./bad-day/night.ts";
import { measureGuidance } from "./guidance.ts";
import { measureLatencies } from "./latency.ts";
import { measurePaint } from "./paint.ts";
import { measureSweeps } from "./sweep.ts";

const BENCHMARKS = {
  sweep: measureSweeps,
  latency: measureLatencies,
  "bad-day": measureNight,
  guidance: measureGuidance,
  paint: measurePaint,
};
const [name, option] = process.argv.slice(2) as [keyof typeof BENCHMARKS, string?];

const server = await Server.create();
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => void server.remove().finally(() => process.exit(130)));
}
try {
  // Paperclip's recovery would start runs on a large backlog, and query each issue every 30 s.
  await server.start({
    HEARTBEAT_SCHEDULER_ENABLED: String(["latency", "bad-day"].includes(name)),
  });
  await server.installKiki();
  // A scheduled job would overlap the measured one, or poll a reaction before its event came.
  await server.stopSchedule();
  console.log(JSON.stringify(await BENCHMARKS[name](server, option)));
} finally {
  await server.remove();
}
