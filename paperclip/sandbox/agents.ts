/** Adapters for agents that are scripts. */

import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Paperclip } from "./paperclip.ts";
import type { FailureCategory, Prompt, Turn } from "./scripts/acp.ts";
import type { Wake } from "./scripts/wake.ts";

/** Runs in the agent's own process, from its source text: it can use nothing but its argument. */
export type Script<Given = Turn> = (given: Given) => unknown;

const ANY_ENGINE = {
  silent: () => undefined,
  comments: ({ comment }) => comment("Still working on it."),
  finishes: ({ update }) => update({ status: "done", comment: "Done." }),
  /** With the text in `data`. */
  fails: ({ data }) => {
    throw new Error(typeof data === "string" ? data : "The script failed on purpose.");
  },
  // Ends with the server, which cannot always end it.
  hangs: ({ api }) => new Promise(() => setInterval(() => void api("GET", "/health"), 10_000)),
} satisfies Record<string, Script<Wake>>;

const ACP = {
  ...ANY_ENGINE,
  /** Says the text in `data`, and changes nothing. */
  says: ({ say, data }) => say(String(data)),
  /** Succeeds with no output and no tokens. */
  empty: ({ useTokens }) => useTokens(0),
  /** With the category in `data`. */
  failsWith: ({ failWith, data }) => failWith(data as FailureCategory),
  dies: () => process.exit(1),
  printsForever: ({ say }) => new Promise(() => setInterval(() => say("Trying again. "), 1_000)),
} satisfies Record<string, Script>;

/** Under `missing`, the agent's command is not there. Under `needsLogin`, it opens no session. */
export type Behaviour = keyof typeof ACP | "missing" | "needsLogin" | Script;
export type ProcessBehaviour = keyof typeof ANY_ENGINE | Script<Wake>;

/** A Claude agent on Paperclip's default engine, with a script in place of the model. */
export function acpAdapter(paperclip: Paperclip) {
  const cwd = paperclip.folder();
  const [agentCommand, record] = [join(cwd, "agent.mjs"), join(cwd, "prompts.jsonl")];
  const behave = (onWake: Behaviour, data?: unknown) => {
    if (onWake === "missing") {
      rmSync(agentCommand, { force: true });
      return;
    }
    const script =
      onWake === "needsLogin" ? null : typeof onWake === "string" ? ACP[onWake] : onWake;
    writeCommand(
      agentCommand,
      `import { serve } from "../sandbox/acp.js";
      serve(${String(script)},
        ${JSON.stringify(data)}, ${JSON.stringify(record)});`,
    );
  };
  const adapter = { adapterType: "claude_local", adapterConfig: { agentCommand, cwd } };
  return { adapter, behave, prompts: () => promptsIn(record) };
}

/** An agent that is a plain command. Paperclip never retries it, and holds an issue that it fails. */
export function processAdapter(paperclip: Paperclip) {
  const cwd = paperclip.folder();
  const command = join(cwd, "agent.mjs");
  const behave = (onWake: ProcessBehaviour, data?: unknown) =>
    writeCommand(
      command,
      `import { wake } from "../sandbox/wake.js";
      await (${String(typeof onWake === "string" ? ANY_ENGINE[onWake] : onWake)})(
        await wake(${JSON.stringify(data)}));`,
    );
  return { adapter: { adapterType: "process", adapterConfig: { command, cwd } }, behave };
}

/** Replaces the file at once, since a run may be starting. */
function writeCommand(path: string, source: string) {
  writeFileSync(`${path}.new`, `#!${process.execPath}\n${source}`, { mode: 0o755 });
  renameSync(`${path}.new`, path);
}

function promptsIn(path: string) {
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line) as Prompt);
}
