/** One company's secrets. Paperclip does not say when one is rotated or deleted. */

import type { PluginContext } from "@paperclipai/plugin-sdk";
import { mistakeInSecret } from "../secrets.ts";
import { withoutSql } from "./errors.ts";
import type { Route } from "./network.ts";
import { keyOf, refusedOver, secretIn } from "./settings.ts";
import type { SecretName, SecretRef, Settings } from "./settings.ts";

const MINUTE_MS = 60_000;
const LIFETIME_MS = 5 * MINUTE_MS;
const FAILURE_LIFETIME_MS = MINUTE_MS / 2;
// Paperclip resolves 30 secrets a minute. The rest are left for settings that were just saved.
const REREADS_A_MINUTE = 21;

export class Tokens {
  readonly #paperclip: PluginContext;
  readonly #companyId: string;
  /** Failures too, but briefly, or a deleted secret would use up Paperclip's limit. */
  readonly #cached = new Map<SecretName, { secret: Promise<string>; until: number }>();
  #rereadAt: number[] = [];

  constructor(paperclip: PluginContext, companyId: string) {
    this.#paperclip = paperclip;
    this.#companyId = companyId;
  }

  async get(settings: Settings, name: SecretName): Promise<string | undefined> {
    const setting = secretIn(settings, name);
    if (typeof setting === "string" && setting.trim() !== "") {
      throw refusedOver(name, "it is saved as plain text, not as a secret.");
    }
    if (!setting || typeof setting === "string") return undefined;
    const secret = (await this.#resolve(setting, name)).trim();
    const mistake = mistakeInSecret(keyOf(name), secret);
    if (mistake) throw refusedOver(name, `${mistake}.`);
    return secret;
  }

  async route(settings: Settings): Promise<Route> {
    return {
      proxyUrl: settings.slack?.proxyUrl?.trim(),
      proxyLogin: await this.get(settings, "proxyLogin"),
      caCertificates: settings.slack?.caCertificates?.trim(),
    };
  }

  /** Has `get` ask Paperclip again, as often as its limit allows. */
  reread() {
    const now = performance.now();
    this.#rereadAt = this.#rereadAt.filter((at) => now - at < MINUTE_MS);
    if (this.#rereadAt.length + this.#cached.size > REREADS_A_MINUTE) return;
    this.#rereadAt.push(...[...this.#cached].map(() => now));
    this.forget();
  }

  forget() {
    this.#cached.clear();
  }

  #resolve(reference: SecretRef, name: SecretName): Promise<string> {
    const cached = this.#cached.get(name);
    if (cached && performance.now() < cached.until) return cached.secret;
    const secret = this.#paperclip.secrets
      .resolve(reference, { companyId: this.#companyId, configPath: keyOf(name) })
      .catch((error: unknown) => {
        entry.until = performance.now() + FAILURE_LIFETIME_MS;
        const reason = `its secret cannot be read (${withoutSql(error)}).`;
        throw refusedOver(name, `${reason} Paste it again, or pick another secret.`);
      });
    const entry = { secret, until: performance.now() + LIFETIME_MS };
    this.#cached.set(name, entry);
    return secret;
  }
}

/** For text from the network or about it, which can quote a request. */
export function hideToken(text: string, token: string): string {
  return text.replaceAll(token, "[token]");
}
