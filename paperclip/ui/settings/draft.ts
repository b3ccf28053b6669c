/** The settings on the screen: what is saved, what has been edited, and what the component objects to. */

import { createContext, use, useEffect, useState } from "react";
import type { DraftCheck } from "../api/DraftCheck.ts";
import type { FormField } from "../api/FormField.ts";
import { useChecklist } from "../checklist/checks.ts";
import { KIKI_ROUTES, request, RequestError } from "../data/request.ts";
import { useCompanyId } from "../data/resource.ts";
import { useViewer } from "../data/viewer.ts";
import { saveAndShow } from "./saved.ts";
import { edited, plainSecrets, valueAt } from "./values.ts";
import type { Edits, Values } from "./values.ts";

const PAUSE_IN_TYPING_MS = 300;
const NO_OBJECTION: DraftCheck = { mistakes: [], warnings: [] };

/** The component never sees a secret's text, and a save will turn it into a secret. */
function withoutSecrets(values: Values) {
  const masks = plainSecrets(values).map(({ key, text }) => [key, text !== ""] as const);
  return edited(values, Object.fromEntries(masks));
}

const filter = (edits: Edits, keep: (key: string, value: unknown) => boolean): Edits =>
  Object.fromEntries(Object.entries(edits).filter(([key, value]) => keep(key, value)));

export function useNewDraft(saved: Values) {
  const [companyId, { maySaveSettings }] = [useCompanyId(), useViewer()];
  const [edits, setEdits] = useState<Edits>({});
  const [checked, setChecked] = useState(NO_OBJECTION);
  const checks = useChecklist().data?.checks ?? [];
  const values = edited(saved, edits);
  const toCheck = JSON.stringify(withoutSecrets(values));
  const check = () =>
    request<DraftCheck>(`${KIKI_ROUTES}/settings/check`, {
      companyId,
      settings: JSON.parse(toCheck) as Values,
    });

  useEffect(() => {
    if (!maySaveSettings) return;
    let isLatest = true;
    const show = (answer: DraftCheck) => isLatest && setChecked(answer);
    // A save checks again, and reports a failure to do so.
    const timer = setTimeout(() => void check().then(show, () => undefined), PAUSE_IN_TYPING_MS);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [toCheck, maySaveSettings]);

  /** Saves the settings whose keys start with `prefix`, and `more`, unless one has a mistake. */
  async function save(prefix = "", more: Edits = {}) {
    const answer = await check();
    setChecked(answer);
    if (answer.mistakes.some(({ field }) => field.startsWith(prefix))) {
      throw new RequestError("Nothing was saved. Fix the marked settings first.", true);
    }
    const saving = filter(edits, (key) => key.startsWith(prefix));
    await saveAndShow(companyId, { ...saving, ...more });
    // What was typed during the save is still to be saved.
    setEdits((latest) => filter(latest, (key, value) => !(key in saving && saving[key] === value)));
  }

  return {
    ...checked,
    saved,
    isReadOnly: !maySaveSettings,
    get: (key: string) => valueAt(values, key),
    set: (key: string, value: unknown) => setEdits((earlier) => ({ ...earlier, [key]: value })),
    isEdited: (prefix = "") => Object.keys(edits).some((key) => key.startsWith(prefix)),
    /** The checklist's line about a setting's saved value, while that is the value on show. */
    checkOf: ({ key, label }: FormField) =>
      key in edits
        ? undefined
        : checks.find(({ name, state }) => name === label && state !== "off"),
    discard: () => setEdits({}),
    save,
  };
}

export type Draft = ReturnType<typeof useNewDraft>;

export const DraftContext = createContext<Draft | undefined>(undefined);

export function useDraft(): Draft {
  const draft = use(DraftContext);
  if (!draft) throw new Error("A field is shown outside the settings page");
  return draft;
}
