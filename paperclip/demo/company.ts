/** The demo's company: who works there, and what each script does when it is woken. */

import type { Script } from "../sandbox/agents.ts";
import type { ApiError } from "../sandbox/api.ts";
import type { Paperclip } from "../sandbox/paperclip.ts";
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

export const finishes: Script = async ({ spend, update }) => {
  await spend(42);
  await update({ status: "done", comment: "Done, with tests." });
};

// Paperclip blocks an issue that a run leaves in progress, but leaves one in `todo` alone.
const putsItOff: Script = async ({ spend, update }) => {
  await spend(9);
  await update({ status: "todo" });
};

const proposes: Script = async ({ api, companyId, data }) => {
  for (const proposal of data as object[]) {
    await api("POST", "/plugins/kiki/api/proposals", { companyId, ...proposal }).catch(
      (error: unknown) => {
        const isRepeatOrNoRoom = (error as ApiError).status === 409;
        if (!isRepeatOrNoRoom) throw error;
      },
    );
  }
};

export type Cast = Awaited<ReturnType<typeof foundCompany>>;
export type Slack = Awaited<ReturnType<typeof withSocketMode>>;
export type Stage = Cast & { slack: Slack; narrator: Narrator };

export async function foundCompany(paperclip: Paperclip) {
  const company = await paperclip.createCompany("Lantern Books");
  const proposals = Object.values(PROPOSALS);
  const files = proposals.flatMap(({ paths }) => paths.map((path) => [path, ""] as const));
  await company.project("Shop", Object.fromEntries(files));

  const lin = await company.agent("Lin", {
    role: "cto",
    title: "Engineering lead",
    onWake: finishes,
  });
  const engineer = { role: "engineer", reportsTo: lin.id };
  await company.agent("Pia", {
    role: "pm",
    title: "Product owner",
    onWake: proposes,
    data: proposals,
  });
  return {
    company,
    lin,
    ada: await company.agent("Ada", { ...engineer, onWake: finishes }),
    bob: await company.agent("Bob", { ...engineer, onWake: putsItOff }),
    cleo: await company.agent("Cleo", { ...engineer, onWake: finishes }),
    dana: await company.agent("Dana", { ...engineer, onWake: "needsLogin" }),
    eli: await company.agent("Eli", { ...engineer, onWake: "needsLogin" }),
    quinn: await company.recordingAgent("Quinn", engineer),
  };
}
