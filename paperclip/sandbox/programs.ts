/** Adapters for the real Claude Code and Codex that come with Paperclip, on a stand-in model. */

import { join } from "node:path";
import { fromXtask } from "./machine.ts";
import type { Model } from "./model/model.ts";
import type { Paperclip } from "./paperclip.ts";

export const PROGRAMS = {
  "Claude Code": claudeCode,
  "Claude Code (cli)": claudeCodeCli,
  Codex: codex,
};
export type Program = keyof typeof PROGRAMS;

/** Two models that Claude Code knows, and asks for by these names. */
export const CLAUDE_MODELS = { usual: "claude-opus-4-6", spare: "claude-sonnet-4-6" };

/**
 * The rest of an agent's environment is the server's, which has nothing of this machine's. Requests
 * for other hosts go to the stand-in as a proxy, which refuses them.
 */
function confined(home: string, { url }: Model) {
  const proxies = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: "127.0.0.1" };
  const capitals = Object.entries(proxies).map(([name, to]) => [name.toUpperCase(), to] as const);
  return { HOME: home, ...proxies, ...Object.fromEntries(capitals) };
}

function claudeCode(paperclip: Paperclip, model: Model) {
  const env = {
    ...confined(paperclip.folder(), model),
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "sk-ant-api03-made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  return { adapterType: "claude_local", adapterConfig: { cwd: paperclip.folder(), env } };
}

/** On Paperclip's `cli` engine, which keeps the words of an error. */
function claudeCodeCli(paperclip: Paperclip, model: Model) {
  const { adapterType, adapterConfig } = claudeCode(paperclip, model);
  const binary = `node_modules/@anthropic-ai/claude-agent-sdk-linux-${process.arch}/claude`;
  const command = join(fromXtask("KIKI_PAPERCLIP"), binary);
  return { adapterType, adapterConfig: { ...adapterConfig, engine: "cli", command } };
}

function codex(paperclip: Paperclip, model: Model) {
  const config = `
    model_provider = "local"
    check_for_update_on_startup = false
    analytics.enabled = false
    feedback.enabled = false
    features = { plugins = false, apps = false }

    [model_providers.local]
    name = "local"
    wire_api = "responses"
    base_url = "${model.url}/v1"
    env_key = "OPENAI_API_KEY"
  `;
  const home = paperclip.folder({ ".codex/config.toml": config });
  const env = {
    ...confined(home, model),
    CODEX_HOME: join(home, ".codex"),
    OPENAI_API_KEY: "sk-made-up",
    NO_BROWSER: "1",
    // In any other mode, Codex's shell cannot reach Paperclip.
    INITIAL_AGENT_MODE: "agent-full-access",
  };
  return { adapterType: "codex_local", adapterConfig: { cwd: paperclip.folder(), env } };
}
