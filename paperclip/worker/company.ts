/** What the worker keeps for one company between hooks. All of it may be lost at any time. */

import type { PluginContext } from "@paperclipai/plugin-sdk";
import { COLUMNS, dependsOnPrivacy, isPrivacyColumn, withPrivacy } from "./imports/privacy.ts";
import { Activity } from "./imports/tracker/activity.ts";
import { Network } from "./network.ts";
import { Socket } from "./socket.ts";
import { Tokens } from "./tokens.ts";
import type { Hooks } from "./wit.ts";

export class Company {
  readonly paperclip: PluginContext;
  readonly id: string;
  readonly tokens: Tokens;
  readonly network = new Network();
  readonly socket: Socket;
  readonly activity = new Activity();
  /** The address at which Slack last left a call unanswered, until it answers one. */
  silentSlack?: string;
  /** How long the last sweep took. Quick companies go first. */
  lastSweepMs = 0;
  #hasPrivacy?: Promise<boolean>;

  constructor(paperclip: PluginContext, id: string, onReaction: (r: Hooks.Reaction) => void) {
    this.paperclip = paperclip;
    this.id = id;
    this.tokens = new Tokens(paperclip, id);
    this.socket = new Socket(onReaction);
  }

  /** Paperclip does not confine SQL to a company, so every query filters on `$1`, which is this one. */
  async query<Row>(sql: string, ...parameters: string[]): Promise<Row[]> {
    const hasPrivacy =
      dependsOnPrivacy(sql) && (await (this.#hasPrivacy ??= this.#detectPrivacy()));
    return this.paperclip.db.query<Row>(withPrivacy(sql, hasPrivacy), [this.id, ...parameters]);
  }

  /** Each hook looks again, so that no answer outlives an upgrade of Paperclip's database. */
  forgetColumns() {
    this.#hasPrivacy = undefined;
  }

  async #detectPrivacy() {
    const [row] = await this.paperclip.db.query<object>(COLUMNS);
    return !row || Object.keys(row).some(isPrivacyColumn);
  }
}
