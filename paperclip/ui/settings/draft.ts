/** The settings on the screen: what is saved, what has been edited, and what the component objects to. */

import { createContext, use, useEffect, useState } from "react";
import { mistakeInSecret } from "../../secrets.ts";
import type { DraftCheck } from "../api/DraftCheck.ts";
import type { FormField } from "../api/FormField.ts";
import type { Invalid } from "../api/Invalid.ts";
import { lineAbout, useChecklist } from "../checklist/checks.ts";
import { KIKI_ROUTES, request, RequestError } from "../data/request.ts";
import { useCompanyId } from "../data/resource.ts";
import { useViewer } from "../data/viewer.ts";
import { withoutMisplaced, withStandIns } from "./misplaced.ts";
import { saveAndShow } from "./saved.ts";
import type { Trial } from "./saved.ts";
import type { EditsState } from "./unsaved.ts";
import { edited, FIELDS, isAbout, plainSecrets, valueAt } from "./values.ts";
import type { Edits, Values } from "./values.ts";

const PAUSE_IN_TYPING_MS = 300;
const NO_OBJECTION: DraftCheck = { mistakes: [], warnings: [], blocking: [] };

/** The component never sees a secret's text, and a save will turn it into a secret. */
function withoutSecrets(values: Values) {
  const masks = plainSecrets(values).map(({ key, text }) => [key, text !== ""] as const);
  return withStandIns(edited(values, Object.fromEntries(masks)));
}

/** Adds what only the page can object to, since only it sees a pasted secret. */
function withPasted(check: DraftCheck, edits: Edits): DraftCheck {
  const mistakes = plainSecrets(edited({}, edits)).flatMap(({ key, text }) => {
    const reason = text && mistakeInSecret(key, text);
    return reason ? [{ field: key, reason }] : [];
  });
  const blocking = [...check.blocking, ...mistakes.map(({ field }) => field)];
  return { ...check, mistakes: [...check.mistakes, ...mistakes], blocking };
}

const filter = (edits: Edits, keep: (key: string, value: unknown) => boolean): Edits =>
  Object.fromEntries(Object.entries(edits).filter(([key, value]) => keep(key, value)));

/** The way to stop Kiki must not depend on Kiki's answer. */
const onlyStopsActing = (edits: Edits) =>
  Object.entries(edits).every(([key, value]) => key === "reaper.mode" && value !== "act");

/** `kept` holds the edits, if they are to outlive the view. */
export function useNewDraft(stored: Values, kept?: EditsState) {
  const [companyId, { maySaveSettings }] = [useCompanyId(), useViewer()];
  const own = useState<Edits>({});
  const [edits, setEdits] = kept ?? own;
  const [checked, setChecked] = useState(NO_OBJECTION);
  const checklist = useChecklist().data;
  const saved = withoutMisplaced(stored);
  const values = edited(saved, edits);
  const question = (more: Edits = {}) => ({
    companyId,
    settings: withoutSecrets(edited(values, more)),
    saved: withoutSecrets(saved),
  });
  const toCheck = JSON.stringify(question());
  const check = (more?: Edits) =>
    request<DraftCheck>(`${KIKI_ROUTES}/settings/check`, question(more));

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

  /** Saves the settings whose keys start with `prefix`, and `more`, unless a mistake stops that. */
  async function save(prefix = "", more: Edits = {}, trial?: Trial) {
    const saving = filter(edits, (key) => key.startsWith(prefix));
    if (!onlyStopsActing({ ...saving, ...more })) {
      const latest = await check(more);
      setChecked(latest);
      const answer = withPasted(latest, saving);
      const stops = ({ field }: Invalid) =>
        field.startsWith(prefix) && answer.blocking.includes(field);
      const mistake = answer.mistakes.find(stops);
      if (mistake) {
        const name = FIELDS.find((field) => isAbout(mistake, field))?.label ?? mistake.field;
        throw new RequestError(`Nothing was saved. ${name}: ${mistake.reason}.`, true);
      }
    }
    const cleared = await saveAndShow(companyId, { ...saving, ...more }, trial);
    // What was typed during the save is still to be saved.
    setEdits((latest) => filter(latest, (key, value) => !(key in saving && saving[key] === value)));
    return cleared;
  }

  return {
    ...withPasted(checked, edits),
    saved,
    isReadOnly: !maySaveSettings,
    get: (key: string) => valueAt(values, key),
    set: (key: string, value: unknown) => setEdits((earlier) => ({ ...earlier, [key]: value })),
    isEdited: (prefix = "") => Object.keys(edits).some((key) => key.startsWith(prefix)),
    /** The checklist's line about a setting's saved value, while that is the value on show. */
    checkOf: (field: FormField) =>
      field.key in edits ? undefined : lineAbout(field, checklist?.checks ?? []),
    slackNames: checklist?.slackNames ?? {},
    discard: () => setEdits(() => ({})),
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
