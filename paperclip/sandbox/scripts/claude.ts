/** Stands in for the `claude` command and records what a model would be told. */

import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";

export function recordPrompt(record: string) {
  const args = process.argv;
  if (!args.includes("--print")) {
    console.log("2.1.0 (Claude Code)");
    return;
  }
  const instructions = args.find((_, at) => args[at - 1] === "--append-system-prompt-file");
  const systemPrompt = instructions ? readFileSync(instructions, "utf8") : "";
  const prompt = readFileSync(0, "utf8");
  appendFileSync(record, `${JSON.stringify({ prompt, systemPrompt })}\n`);

  const session_id = randomUUID();
  console.log(JSON.stringify({ type: "system", subtype: "init", session_id }));
  console.log(JSON.stringify({ type: "result", subtype: "success", session_id, result: "Noted." }));
}
