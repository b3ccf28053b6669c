/** The checklist as the component has it now. */

import { useEffect } from "react";
import type { Checklist } from "../api/Checklist.ts";
import type { Health } from "../api/Health.ts";
import { KIKI_ROUTES, request } from "../data/request.ts";
import { refreshAll, SELDOM, useCompanyId, useRoute } from "../data/resource.ts";
import type { Loaded } from "../data/resource.ts";
import { useViewer } from "../data/viewer.ts";
import type { Tone } from "../kit/badge.tsx";

export const TONES: Record<Health, Tone> = {
  off: "neutral",
  working: "good",
  warning: "warning",
  broken: "bad",
};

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
  const loaded = useRoute<Checklist>("/checklist", SELDOM);
  const isDue = mayAct && loaded.data?.isCurrent === false;
  useEffect(() => {
    // Should this fail, the next job checks, as it does for a viewer.
    if (isDue) checkAgain(companyId).catch(() => undefined);
  }, [isDue, companyId]);
  return loaded;
}
