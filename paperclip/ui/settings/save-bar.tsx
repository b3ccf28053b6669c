/** Stays in view, says what is left to fix, and saves. */

import { useState } from "react";
import { count } from "../format.ts";
import { Button } from "../kit/button.tsx";
import { useDraft } from "./draft.ts";
import { idOf } from "./field.tsx";
import { TaskError, useTask } from "./task.tsx";
import { FIELDS, isAbout } from "./values.ts";

export function SaveBar({ wasEverSaved }: { wasEverSaved: boolean }) {
  const [draft, { run, busy, error }] = [useDraft(), useTask()];
  /** After a save, the fields that it had to clear. */
  const [cleared, setCleared] = useState<string[]>();
  const [{ mistakes, blocking }, isEdited] = [draft, draft.isEdited()];
  const marked = FIELDS.filter((field) => mistakes.some((it) => isAbout(it, field)));

  function state() {
    if (blocking.length > 0) return undefined;
    if (isEdited) return "Not saved yet.";
    if (!wasEverSaved) return "Saving starts Kiki. The defaults only observe.";
    if (!cleared) return "No changes.";
    const why = (label: string) => `${label} is now empty, because its secret had been deleted.`;
    return ["Saved.", ...cleared.map(why)].join(" ");
  }

  return (
    <div className="kiki-save-bar" data-sticks={isEdited || mistakes.length > 0 || !!cleared}>
      <div>
        <p role="status" data-tone={blocking.length > 0 ? "bad" : "neutral"}>
          {state() && <span>{state()}</span>}
          {mistakes.length > 0 && <span>{count(mistakes.length, "mistake")} to fix</span>}
          {marked.map(({ key, label }) => (
            <button
              key={key}
              type="button"
              className="kiki-link"
              onClick={() => document.getElementById(idOf(key))?.focus()}
            >
              {label}
            </button>
          ))}
        </p>
        {blocking.length === 0 && <TaskError error={error} />}
      </div>
      {isEdited && (
        <Button look="quiet" onClick={draft.discard}>
          Discard
        </Button>
      )}
      <Button
        look="primary"
        busy={busy}
        inactive={blocking.length > 0}
        onClick={() => run(() => draft.save().then(setCleared))}
      >
        Save
      </Button>
    </div>
  );
}
