/** The only settings that the worker reads: how to reach Slack and the webhook, and with which secrets. */

import type { PluginContext } from "@paperclipai/plugin-sdk";
import { isLoopback } from "../secrets.ts";
import schema from "../settings.schema.json" with { type: "json" };
import { refused } from "./errors.ts";

export type SecretRef = Exclude<Parameters<PluginContext["secrets"]["resolve"]>[0], string>;

/** Each secret's section. */
const SECRETS = {
  botToken: "slack",
  appToken: "slack",
  proxyLogin: "slack",
  webhookUrl: "alerts",
} as const;
export type SecretName = keyof typeof SECRETS;

type Secrets = Partial<Record<SecretName, SecretRef | string | null>>;

export interface Settings {
  slack?: Secrets & Partial<Record<"apiUrl" | "proxyUrl" | "caCertificates", string | null>>;
  alerts?: Secrets;
}

const FIELDS = { ...schema.properties.slack.properties, ...schema.properties.alerts.properties };

export const keyOf = (name: SecretName | "apiUrl") =>
  `${name === "apiUrl" ? "slack" : SECRETS[name]}.${name}`;

export const secretIn = (settings: Settings, name: SecretName) => settings[SECRETS[name]]?.[name];

/** A refusal that names the setting as the component's messages do. */
export function refusedOver(name: SecretName | "apiUrl", reason: string) {
  return refused(`${FIELDS[name].title} (${keyOf(name)}): ${reason}`);
}

/** The settings as the component may see them. */
export function withoutTokens(settings: Settings): string {
  const masked: Record<string, object | undefined> = { ...settings };
  for (const [name, section] of Object.entries(SECRETS)) {
    const secret = mask(secretIn(settings, name as SecretName));
    masked[section] &&= { ...masked[section], [name]: secret };
  }
  return JSON.stringify(masked);
}

function mask(secret: SecretRef | string | null | undefined) {
  if (typeof secret === "string") return secret.trim() === "" ? undefined : "plain";
  return secret ? true : undefined;
}

/** Slack's address, ending in a slash. Refuses one that a token could be overheard on. */
export function slackUrl({ slack }: Settings): URL {
  const given = slack?.apiUrl?.trim() ?? "";
  const url = URL.parse((given === "" ? FIELDS.apiUrl.default : given).replace(/\/*$/, "/"));
  if (url?.protocol === "https:") return url;
  if (url?.protocol === "http:" && isLoopback(url) && !slack?.proxyUrl?.trim()) return url;
  throw refusedOver("apiUrl", "it must be https, or http on loopback with no proxy.");
}
