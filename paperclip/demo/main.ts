/** `cargo xtask demo`: a throwaway Paperclip, a made-up company, and what Kiki does there. */

import { once } from "node:events";
import { Server } from "../sandbox/server.ts";
import { startSlack } from "../sandbox/slack.ts";
import { withSocketMode } from "../sandbox/socket-mode.ts";
import { CHANNELS, foundCompany } from "./company.ts";
import { withHistory } from "./history.ts";
import { Narrator } from "./narrator.ts";
import { tellStory } from "./story.ts";

const toRemove: (() => Promise<void>)[] = [];

async function show() {
  console.log("Starting a throwaway Paperclip on loopback…");
  const server = await Server.create();
  toRemove.push(() => server.remove());
  await server.start();
  const narrator = new Narrator();
  await server.installKiki();

  const emulator = await startSlack({
    people: ["alice", "sam"],
    channels: Object.values(CHANNELS),
  });
  toRemove.push(() => emulator.stop());
  const slack = await withSocketMode(await withHistory(emulator, CHANNELS.team));
  const cast = await foundCompany(server);
  console.log(`
Kiki's page:  ${cast.company.pageUrl}

Paperclip, Kiki, Claude Code and Codex are real. Their models are a local stand-in, so
costs are made up, and Bob and Lin are scripts. Slack is a local stand-in too, at
${slack.apiUrl}, with a made-up history. To save time, the demo shortens
Kiki's waits and triggers its jobs itself.`);

  await tellStory(cast, slack, narrator);
  console.log(`\nThat is the story. Kiki's page: ${cast.company.pageUrl}`);
  if (process.argv.includes("--once")) return;
  console.log(
    "Incidents, a proposal and candidates wait for you there. Ctrl-C stops and removes it all.",
  );
  await new Promise(() => undefined);
}

async function interrupted() {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  // Kept, so that a second Ctrl-C does not cut the removal short.
  for (const signal of signals) process.on(signal, () => undefined);
  await Promise.race(signals.map((signal) => once(process, signal)));
  if (process.argv.includes("--once")) throw new Error("It was interrupted.");
}

try {
  await Promise.race([show(), interrupted()]);
} catch (error) {
  console.error("\nThe story did not happen.", error);
  process.exitCode = 1;
}
for (const remove of toRemove.toReversed()) await remove();
console.log("Stopped and removed.");
process.exit();
