/** The few figures that the sidebar, the widget and the page's header all show. */

import type { Checklist } from "../api/Checklist.ts";
import type { Summary } from "../api/Summary.ts";
import { count } from "../format.ts";
import type { Tone } from "../kit/badge.tsx";
import { SELDOM, useRoute } from "./resource.ts";

export interface Health {
  tone: Tone;
  label: string;
  problems: string[];
}

/** The summary knows of the settings and the sweeps at once, and the checklist of the rest. */
export function useHealth(summary: Summary | undefined): Health | undefined {
  const { data: checklist } = useRoute<Checklist>("/checklist", SELDOM);
  if (!summary) return undefined;
  if (!summary.settingsSaved) return { tone: "warning", label: "Not set up", problems: [] };
  const problems = checklist?.problems.length ? checklist.problems : summary.problems;
  if (problems.length === 0) return { tone: "good", label: "Healthy", problems };
  return (checklist?.checks.some(({ state }) => state === "broken") ?? true)
    ? { tone: "bad", label: count(problems.length, "problem"), problems }
    : { tone: "warning", label: count(problems.length, "warning"), problems };
}

/** Unless Kiki has looked, no stalls is not a finding. */
export function hasLooked({ mode, lastSweepAt, watched }: Summary) {
  return mode !== null && mode !== "off" && (lastSweepAt !== null || watched > 0);
}
