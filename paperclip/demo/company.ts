/** The demo's company: who works there, and what each does when it is woken. */

import type { Script } from "../sandbox/agents.ts";
import { commandsIn } from "../sandbox/model/commands.ts";
import { onlyOn, refuses, runs } from "../sandbox/model/minds.ts";
import { Model } from "../sandbox/model/model.ts";
import type { Paperclip } from "../sandbox/paperclip.ts";
import { CLAUDE_MODELS } from "../sandbox/programs.ts";
import type { withSocketMode } from "../sandbox/socket-mode.ts";
import type { Narrator } from "./narrator.ts";

export const CHANNELS = { alerts: "alerts", proposals: "proposals", team: "engineering" };

export const PROPOSALS = {
  approved: {
    title: "Index orders by customer",
    rationale: "The order history scans the whole table on every page view.",
    paths: ["db/schema.sql", "src/orders.js"],
  },
  rejected: {
    title: "Remove the legacy price cache",
    rationale: "Nothing in this repository imports it.",
    paths: ["src/price-cache.js"],
  },
  waiting: {
    title: "Test the checkout's rounding",
    rationale: "Totals are summed as floats, and no test covers a discount.",
    paths: ["src/checkout.js"],
  },
  /** There is no room for it until a second analysis. */
  later: {
    title: "Pin the base image",
    rationale: "It follows a moving tag, so two builds of one commit can differ.",
    paths: ["Dockerfile"],
  },
};

// Paperclip blocks an issue that a run leaves in progress, but leaves one in `todo` alone.
const putsItOff: Script = ({ update }) => update({ status: "todo" });

const proposes = runs((prompt) =>
  commandsIn(prompt).flatMap(({ sending }) => Object.values(PROPOSALS).map(sending)),
);

export type Cast = Awaited<ReturnType<typeof foundCompany>>;
export type Slack = Awaited<ReturnType<typeof withSocketMode>>;
export type Stage = Cast & {
  slack: Slack;
  narrator: Narrator;
  /** Saves Kiki's settings with this wait. */
  stallAfter: (wait: string) => Promise<void>;
};

export async function foundCompany(paperclip: Paperclip) {
  const company = await paperclip.createCompany("Lantern Books");
  const proposals = Object.values(PROPOSALS);
  const files = proposals.flatMap(({ paths }) => paths.map((path) => [path, ""] as const));
  await company.project("Shop", Object.fromEntries(files));

  const lin = await company.agent("Lin", {
    role: "cto",
    title: "Engineering lead",
    onWake: "finishes",
  });
  const engineer = { role: "engineer", reportsTo: lin.id };
  await company.realAgent("Pia", "Claude Code", {
    role: "pm",
    title: "Product owner",
    model: await Model.start(proposes),
  });
  const expired = { ...engineer, model: await Model.start(refuses("refusedKey")) };
  return {
    company,
    lin,
    ada: await company.realAgent("Ada", "Claude Code", engineer),
    bob: await company.agent("Bob", { ...engineer, onWake: putsItOff }),
    cleo: await company.realAgent("Cleo", "Codex", engineer),
    dana: await company.realAgent("Dana", "Claude Code", expired),
    eli: await company.realAgent("Eli", "Claude Code", expired),
    noor: await company.realAgent("Noor", "Claude Code", {
      ...engineer,
      model: await Model.start(onlyOn(CLAUDE_MODELS.usual, refuses("usageLimit"))),
      adapterConfig: { model: CLAUDE_MODELS.usual },
    }),
    quinn: await company.realAgent("Quinn", "Codex", engineer),
  };
}
