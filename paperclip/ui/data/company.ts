/**
 * Which company is meant. Paperclip gives Kiki's page the company of the address, and the settings,
 * the sidebar and the widget the one that is selected. After a switch, Back changes only the first.
 */

import type { Company } from "@paperclipai/shared";
import { useHostLocation } from "@paperclipai/plugin-sdk/ui";
import { useEffect, useSyncExternalStore } from "react";
import { RARELY, useCompanyId, useResource } from "./resource.ts";

/** The company that Paperclip gave this slot. */
export function useCompany() {
  return useResource<Company>(`/api/companies/${useCompanyId()}`, RARELY);
}

let selected: string | undefined;
const listeners = new Set<() => void>();

function select(companyId?: string) {
  selected = companyId;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** For the sidebar. Paperclip also stores its selection, but every tab overwrites that. */
export function useReportSelection() {
  const companyId = useCompanyId();
  useEffect(() => {
    select(companyId);
    return () => select(undefined);
  }, [companyId]);
}

/** The id of the selected company, while Kiki's entry is in the sidebar. */
export const useSelection = () => useSyncExternalStore(subscribe, () => selected);

const LAST_PATHS = "paperclip.companyPaths";
const PREFIXES_OF_KIKI = /^(\/[A-Z0-9]+)+(?=\/kiki([/?]|$))/;

/**
 * A switch leads to the path on which that company was left. Paperclip takes the prefix off only
 * its own pages' paths, and would go to `/ACM/ACM/kiki`.
 */
export function useReturnPath() {
  const { pathname, search } = useHostLocation();
  useEffect(() => {
    // Paperclip notes the path after this effect.
    setTimeout(() => {
      try {
        const paths = JSON.parse(localStorage.getItem(LAST_PATHS) ?? "{}") as Record<
          string,
          string
        >;
        const wrong = Object.entries(paths).filter(([, path]) => PREFIXES_OF_KIKI.test(path));
        for (const [company, path] of wrong) paths[company] = path.replace(PREFIXES_OF_KIKI, "");
        if (wrong.length > 0) localStorage.setItem(LAST_PATHS, JSON.stringify(paths));
      } catch {
        // Then Paperclip cannot read them either.
      }
    });
  }, [pathname, search]);
}
