/** The only settings that the worker reads: Slack's address and tokens. */

import { BlockList, isIPv6 } from "node:net";
import type { PluginContext } from "@paperclipai/plugin-sdk";
import schema from "../settings.schema.json" with { type: "json" };
import { refused, withoutSql } from "./errors.ts";

type SecretRef = Exclude<Parameters<PluginContext["secrets"]["resolve"]>[0], string>;
type TokenName = "botToken" | "appToken";

export interface Settings {
  slack?: { apiUrl?: string } & Partial<Record<TokenName, SecretRef | string | null>>;
}

/** The settings as the component may see them. */
export function withoutTokens(settings: Settings): string {
  if (!settings.slack) return JSON.stringify(settings);
  const { botToken, appToken, ...slack } = settings.slack;
  const mask = (token: typeof botToken) => (token ? true : undefined);
  return JSON.stringify({
    ...settings,
    slack: { ...slack, botToken: mask(botToken), appToken: mask(appToken) },
  });
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

function isLoopback({ hostname }: URL): boolean {
  const address = hostname.replace(/^\[(.*)\]$/, "$1");
  return address === "localhost" || LOOPBACK.check(address, isIPv6(address) ? "ipv6" : "ipv4");
}

/** Slack's address, ending in a slash. Refuses one that a token could be overheard on. */
export function slackUrl(settings: Settings): URL {
  const given = settings.slack?.apiUrl?.trim() ?? "";
  const address = given === "" ? schema.properties.slack.properties.apiUrl.default : given;
  const url = URL.parse(address.replace(/\/*$/, "/"));
  if (url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url))) return url;
  throw refused("slack.apiUrl must be https, or http on loopback");
}

// Paperclip resolves 30 secrets a minute, and does not say when one is rotated.
const TOKEN_LIFETIME_MS = 5 * 60_000;

export class Tokens {
  readonly #paperclip: PluginContext;
  readonly #companyId: string;
  readonly #cached = new Map<TokenName, { secret: string; until: number }>();

  constructor(paperclip: PluginContext, companyId: string) {
    this.#paperclip = paperclip;
    this.#companyId = companyId;
  }

  async get(settings: Settings, name: TokenName): Promise<string | undefined> {
    const setting = settings.slack?.[name];
    if (!setting) return undefined;
    const token = (
      typeof setting === "string" ? setting : await this.#resolve(setting, name)
    ).trim();
    // Node would refuse it as a header, in an error that quotes it.
    if (/[^!-~]/.test(token)) throw refused(`slack.${name} holds more than a token`);
    return token;
  }

  forget() {
    this.#cached.clear();
  }

  async #resolve(reference: SecretRef, name: TokenName): Promise<string> {
    const cached = this.#cached.get(name);
    if (cached && performance.now() < cached.until) return cached.secret;
    const configPath = `slack.${name}`;
    const secret = await this.#paperclip.secrets
      .resolve(reference, { companyId: this.#companyId, configPath })
      .catch((error: unknown) => {
        throw new Error(`The secret in ${configPath} cannot be read: ${withoutSql(error)}`);
      });
    this.#cached.set(name, { secret, until: performance.now() + TOKEN_LIFETIME_MS });
    return secret;
  }
}

/** For text from the network or about it, which can quote a request. */
export function hideToken(text: string, token: string): string {
  return text.replaceAll(token, "[token]");
}
