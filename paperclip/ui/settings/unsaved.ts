/**
 * Edits outlive the settings page, since Paperclip lets a plugin stop no change of page or company.
 * They may hold a token, so they are kept in memory only, and the browser asks before it drops them.
 */

import { usePluginToast } from "@paperclipai/plugin-sdk/ui";
import { useEffect, useState } from "react";
import { useCompanyId } from "../data/resource.ts";
import type { Edits } from "./values.ts";

export type EditsState = [Edits, (change: (earlier: Edits) => Edits) => void];

/** By company, for those that have any. */
const unsaved = new Map<string, Edits>();

const ask = (event: BeforeUnloadEvent) => event.preventDefault();

export function useUnsavedEdits(): EditsState {
  const [companyId, toast] = [useCompanyId(), usePluginToast()];
  const kept = () => unsaved.get(companyId) ?? {};
  const [edits, show] = useState(kept);

  useEffect(() => {
    const action = { label: "Back to the settings", href: location.pathname };
    return () => {
      if (!unsaved.has(companyId)) return;
      const body = "They wait on the settings page until you close or reload this tab.";
      toast({ tone: "warn", title: "Your changes to Kiki's settings are not saved", body, action });
    };
  }, [companyId]);

  function change(changed: (earlier: Edits) => Edits) {
    const latest = changed(kept());
    if (Object.keys(latest).length > 0) unsaved.set(companyId, latest);
    else unsaved.delete(companyId);
    if (unsaved.size > 0) window.addEventListener("beforeunload", ask);
    else window.removeEventListener("beforeunload", ask);
    show(latest);
  }

  return [edits, change];
}
