/** What the worker keeps for one company between hooks. All of it may be lost at any time. */

import type { PluginContext } from "@paperclipai/plugin-sdk";
import { messageOf } from "./errors.ts";
import { COLUMNS, dependsOnPrivacy, isPrivacyColumn, withPrivacy } from "./imports/privacy.ts";
import { Activity } from "./imports/tracker/activity.ts";
import { Network } from "./network.ts";
import { schemaFailure } from "./schema.ts";
import { Socket } from "./socket.ts";
import { Tokens } from "./tokens.ts";
import type { Hooks, Webhook } from "./wit.ts";

/** What starts a hook outside Paperclip's own jobs and routes. */
export interface CompanyHooks {
  onReaction: (reaction: Hooks.Reaction) => void;
  onWebhookBatch: () => void;
}

export class Company {
  readonly paperclip: PluginContext;
  readonly id: string;
  readonly hooks: CompanyHooks;
  readonly tokens: Tokens;
  readonly network = new Network();
  readonly socket: Socket;
  readonly webhook: { network: Network; latest?: { batch: bigint; progress: Webhook.Progress } } = {
    network: new Network(),
  };
  readonly activity = new Activity();
  /** The address at which Slack last left a call unanswered, until it answers one. */
  silentSlack?: string;
  /** How long the last sweep took. Quick companies go first. */
  lastSweepMs = 0;
  #hasPrivacy?: Promise<boolean>;

  constructor(paperclip: PluginContext, id: string, hooks: CompanyHooks) {
    this.paperclip = paperclip;
    this.id = id;
    this.hooks = hooks;
    this.tokens = new Tokens(paperclip, id);
    this.socket = new Socket((reaction) => hooks.onReaction(reaction));
  }

  /** Paperclip does not confine SQL to a company, so every query filters on `$1`, which is this one. */
  async query<Row>(template: string, ...parameters: string[]): Promise<Row[]> {
    const hasPrivacy =
      dependsOnPrivacy(template) && (await (this.#hasPrivacy ??= this.#detectPrivacy()));
    return this.#ask<Row>(withPrivacy(template, hasPrivacy), [this.id, ...parameters]);
  }

  async #ask<Row>(sql: string, parameters: string[] = []) {
    const { db } = this.paperclip;
    try {
      return await db.query<Row>(sql, parameters);
    } catch (error) {
      const failed = messageOf(error).includes("Failed query:");
      throw (failed ? await schemaFailure(db, sql) : undefined) ?? error;
    }
  }

  /** Each hook looks again, so that no answer outlives an upgrade of Paperclip's database. */
  forgetColumns() {
    this.#hasPrivacy = undefined;
  }

  async #detectPrivacy() {
    const [row] = await this.#ask<object>(COLUMNS);
    return !row || Object.keys(row).some(isPrivacyColumn);
  }
}
