/** The few figures that the sidebar, the widget and the page's header all show. */

import { count } from "../format.ts";
import type { Tone } from "../kit/badge.tsx";
import type { Status } from "./status.ts";

export function waitingForYou(status: Status) {
  return {
    incidents: status.incidents.filter(({ state }) => state === "open").length,
    proposals: status.proposals.filter(({ state }) => state === "pending").length,
    conventions: status.conventionsToReview ?? 0,
  };
}

/** An issue that is `waiting` is not moving, but nothing is wrong with it yet. */
export function stalledCount(status: Status) {
  return status.stalls.filter(({ cause, incidentId }) => cause !== "waiting" || incidentId).length;
}

export function health({ settingsSaved, problems, checks }: Status): { tone: Tone; label: string } {
  if (!settingsSaved) return { tone: "warning", label: "Not set up" };
  if (problems.length === 0) return { tone: "good", label: "Healthy" };
  return checks.some(({ state }) => state === "broken")
    ? { tone: "bad", label: count(problems.length, "problem") }
    : { tone: "warning", label: count(problems.length, "warning") };
}
