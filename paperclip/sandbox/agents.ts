/** Adapters for agents that need no model. */

import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Paperclip } from "./paperclip.ts";
import type { Wake } from "./scripts/wake.ts";

/** Runs in the agent's own process, from its source text: it can use nothing but its argument. */
export type Script = (wake: Wake) => unknown;

const SCRIPTS = {
  silent: () => undefined,
  comments: ({ comment }) => comment("Still working on it."),
  finishes: ({ update }) => update({ status: "done", comment: "Done." }),
  fails: ({ data }) => {
    throw new Error(typeof data === "string" ? data : "The script failed on purpose.");
  },
  // Ends with the server, which cannot always end it.
  hangs: ({ api }) => setInterval(() => void api("GET", "/health"), 10_000),
} satisfies Record<string, Script>;

export type Behaviour = keyof typeof SCRIPTS | Script;

export function scriptedAdapter(paperclip: Paperclip) {
  const cwd = paperclip.folder();
  const script = join(cwd, "agent.mjs");
  const behave = (onWake: Behaviour, data?: unknown) => {
    const source = String(typeof onWake === "string" ? SCRIPTS[onWake] : onWake);
    writeFileSync(
      script,
      `import { wake } from "../sandbox/scripts/wake.ts";
      await (${source})(await wake(${JSON.stringify(data)}));`,
    );
  };
  const adapterConfig = { command: process.execPath, args: [script], cwd };
  return { adapter: { adapterType: "process", adapterConfig }, behave };
}

export function recordingAdapter(paperclip: Paperclip) {
  const cwd = paperclip.folder();
  const [command, record] = [join(cwd, "claude.mjs"), join(cwd, "prompts.jsonl")];
  writeFileSync(
    command,
    `#!${process.execPath}
    import { recordPrompt } from "../sandbox/scripts/claude.ts";
    recordPrompt(${JSON.stringify(record)});`,
  );
  chmodSync(command, 0o755);
  const prompts = () =>
    (existsSync(record) ? readFileSync(record, "utf8") : "")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line) as { prompt: string; systemPrompt: string });
  const adapterConfig = { engine: "cli", command, cwd };
  return { adapter: { adapterType: "claude_local", adapterConfig }, prompts };
}
