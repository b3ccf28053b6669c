/** The types that jco generates from `wit/`. */

import type * as Agents from "../generated/interfaces/kiki-plugin-agents.js";
import type * as Comments from "../generated/interfaces/kiki-plugin-comments.js";
import type * as Context from "../generated/interfaces/kiki-plugin-context.js";
import type * as Hooks from "../generated/interfaces/kiki-plugin-hooks.js";
import type * as Instructions from "../generated/interfaces/kiki-plugin-instructions.js";
import type * as People from "../generated/interfaces/kiki-plugin-people.js";
import type * as Projects from "../generated/interfaces/kiki-plugin-projects.js";
import type * as Proposing from "../generated/interfaces/kiki-plugin-proposing.js";
import type * as Slack from "../generated/interfaces/kiki-plugin-slack.js";
import type * as State from "../generated/interfaces/kiki-plugin-state.js";
import type * as Tracker from "../generated/interfaces/kiki-plugin-tracker.js";
import type * as Types from "../generated/interfaces/kiki-plugin-types.js";
import type * as Webhook from "../generated/interfaces/kiki-plugin-webhook.js";
import type { Kiki } from "../generated/kiki.js";

export type {
  Agents,
  Comments,
  Context,
  Hooks,
  Instructions,
  People,
  Projects,
  Proposing,
  Slack,
  State,
  Tracker,
  Types,
  Webhook,
};

export type Exports = Omit<Kiki, "_util">;

/** An interface as the worker serves it: any function may take its time. */
export type Served<Interface> = {
  [Name in keyof Interface]: Interface[Name] extends (...args: infer Args) => infer Value
    ? (...args: Args) => Value | Promise<Value>
    : never;
};
