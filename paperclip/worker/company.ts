/** What the worker keeps for one company between hooks. All of it may be lost at any time. */

import type { PluginContext } from "@paperclipai/plugin-sdk";
import { Activity } from "./imports/tracker/activity.ts";
import { Tokens } from "./settings.ts";
import { Socket } from "./socket.ts";
import type { Hooks } from "./wit.ts";

export class Company {
  readonly paperclip: PluginContext;
  readonly id: string;
  readonly tokens: Tokens;
  readonly socket: Socket;
  readonly activity = new Activity();
  #lastHook: Promise<unknown> = Promise.resolve();

  constructor(paperclip: PluginContext, id: string, onReaction: (r: Hooks.Reaction) => void) {
    this.paperclip = paperclip;
    this.id = id;
    this.tokens = new Tokens(paperclip, id);
    this.socket = new Socket(onReaction);
  }

  /** Runs `hook` after the company's earlier ones, in the caller's async context. */
  inTurn<Value>(hook: () => Promise<Value>): Promise<Value> {
    const result = this.#lastHook.then(hook);
    this.#lastHook = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  }

  /** Paperclip does not confine SQL to a company, so every query filters on `$1`, which is this one. */
  query<Row>(sql: string, ...parameters: string[]): Promise<Row[]> {
    return this.paperclip.db.query<Row>(sql, [this.id, ...parameters]);
  }
}
