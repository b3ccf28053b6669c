/** The checklist as the component has it now. */

import { useEffect, useState } from "react";
import type { Check } from "../api/Check.ts";
import type { Checklist } from "../api/Checklist.ts";
import type { FormField } from "../api/FormField.ts";
import type { Health } from "../api/Health.ts";
import { KIKI_ROUTES, request } from "../data/request.ts";
import { refreshAll, SELDOM, useCompanyId, useRoute } from "../data/resource.ts";
import type { Loaded } from "../data/resource.ts";
import { useViewer } from "../data/viewer.ts";
import { capitalised } from "../format.ts";
import type { Tone } from "../kit/badge.tsx";

export const TONES: Record<Health, Tone> = {
  off: "neutral",
  working: "good",
  warning: "warning",
  broken: "bad",
};

const WORST_FIRST: Health[] = ["broken", "warning", "working", "off"];

/** How often to ask while a line waits for Slack. */
const SOON = 3_000;

/** The worst line that is named after a setting or complains of it, worded to stand beside it. */
export function lineAbout({ key, label }: Pick<FormField, "key" | "label">, checks: Check[]) {
  const naming = `${label} (${key}): `;
  const [line] = checks
    .filter(({ name, detail }) => name === label || detail.startsWith(naming))
    .sort((one, other) => WORST_FIRST.indexOf(one.state) - WORST_FIRST.indexOf(other.state));
  return line && { ...line, detail: capitalised(line.detail.replace(naming, "")) };
}

/** By company. Several views show the checklist at once, and one check serves them all. */
const underWay = new Map<string, Promise<void>>();

export function checkAgain(companyId: string): Promise<void> {
  const check =
    underWay.get(companyId) ??
    request(`${KIKI_ROUTES}/checklist`, { companyId })
      .then(refreshAll)
      .finally(() => underWay.delete(companyId));
  underWay.set(companyId, check);
  return check;
}

/** When a setting or a secret has changed, it has Kiki try Slack at once. */
export function useChecklist(): Loaded<Checklist> {
  const [companyId, { mayAct }] = [useCompanyId(), useViewer()];
  const [isAwaited, setAwaited] = useState(false);
  const loaded = useRoute<Checklist>("/checklist", isAwaited ? SOON : SELDOM);
  if (isAwaited !== (loaded.data?.isComplete === false)) setAwaited(!isAwaited);
  const isDue = mayAct && loaded.data?.isCurrent === false;
  useEffect(() => {
    // Should this fail, the next job checks, as it does for a viewer.
    if (isDue) checkAgain(companyId).catch(() => undefined);
  }, [isDue, companyId]);
  return loaded;
}
