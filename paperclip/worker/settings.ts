/** The only settings that the worker reads: how to reach Slack, and with which secrets. */

import { BlockList, isIPv6 } from "node:net";
import type { PluginContext } from "@paperclipai/plugin-sdk";
import schema from "../settings.schema.json" with { type: "json" };
import { refused } from "./errors.ts";

export type SecretRef = Exclude<Parameters<PluginContext["secrets"]["resolve"]>[0], string>;

export const SECRET_NAMES = ["botToken", "appToken", "proxyLogin"] as const;
export type SecretName = (typeof SECRET_NAMES)[number];

export interface Settings {
  slack?: Partial<
    Record<"apiUrl" | "proxyUrl" | "caCertificates", string | null> &
      Record<SecretName, SecretRef | string | null>
  >;
}

const FIELDS = schema.properties.slack.properties;

/** A refusal that names the setting as the component's messages do. */
export function refusedOver(name: keyof typeof FIELDS, reason: string) {
  return refused(`${FIELDS[name].title} (slack.${name}): ${reason}`);
}

/** The settings as the component may see them. */
export function withoutTokens(settings: Settings): string {
  if (!settings.slack) return JSON.stringify(settings);
  const masks = SECRET_NAMES.map((name) => [name, mask(settings.slack?.[name])] as const);
  const slack = { ...settings.slack, ...Object.fromEntries(masks) };
  return JSON.stringify({ ...settings, slack });
}

function mask(secret: SecretRef | string | null | undefined) {
  if (typeof secret === "string") return secret.trim() === "" ? undefined : "plain";
  return secret ? true : undefined;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

function isLoopback({ hostname }: URL): boolean {
  const address = hostname.replace(/^\[|\]$/g, "");
  return address === "localhost" || LOOPBACK.check(address, isIPv6(address) ? "ipv6" : "ipv4");
}

/** Slack's address, ending in a slash. Refuses one that a token could be overheard on. */
export function slackUrl({ slack }: Settings): URL {
  const given = slack?.apiUrl?.trim() ?? "";
  const url = URL.parse((given === "" ? FIELDS.apiUrl.default : given).replace(/\/*$/, "/"));
  if (url?.protocol === "https:") return url;
  if (url?.protocol === "http:" && isLoopback(url) && !slack?.proxyUrl?.trim()) return url;
  throw refusedOver("apiUrl", "it must be https, or http on loopback with no proxy.");
}
