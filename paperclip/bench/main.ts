/** Takes the measurements of `cargo xtask bench` that need the real Paperclip, and prints them as JSON. */

import { Server } from "../sandbox/server.ts";
import { measureLatencies } from "./latency.ts";
import { measureSweeps } from "./sweep.ts";

const isSweep = process.argv[2] === "sweep";

const server = await Server.create();
process.once("SIGINT", () => void server.remove().finally(() => process.exit(130)));
try {
  // Paperclip's recovery would start runs on a large backlog, and query each issue every 30 s.
  await server.start({ HEARTBEAT_SCHEDULER_ENABLED: String(!isSweep) });
  await server.installKiki();
  // A scheduled job would overlap the measured one, or poll a reaction before its event came.
  await server.sql("update plugin_jobs set next_run_at = now() + interval '1 day'");
  console.log(JSON.stringify(await (isSweep ? measureSweeps : measureLatencies)(server)));
} finally {
  await server.remove();
}
