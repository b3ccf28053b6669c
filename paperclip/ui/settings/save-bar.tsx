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
  const [hasSaved, setSaved] = useState(false);
  const [{ mistakes }, isEdited] = [draft, draft.isEdited()];
  const marked = FIELDS.filter((field) => mistakes.some((it) => isAbout(it, field)));

  function state() {
    if (mistakes.length > 0) return `${count(mistakes.length, "mistake")} to fix`;
    if (isEdited) return "Not saved yet.";
    if (!wasEverSaved) return "Saving starts Kiki. The defaults only observe.";
    return hasSaved ? "Saved." : "No changes.";
  }

  return (
    <div className="kiki-save-bar" data-sticks={isEdited || mistakes.length > 0 || hasSaved}>
      <div>
        <p role="status" data-tone={mistakes.length > 0 ? "bad" : "neutral"}>
          <span>{state()}</span>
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
        {mistakes.length === 0 && <TaskError error={error} />}
      </div>
      {isEdited && (
        <Button look="quiet" onClick={draft.discard}>
          Discard
        </Button>
      )}
      <Button
        look="primary"
        busy={busy}
        inactive={mistakes.length > 0}
        onClick={() => run(() => draft.save().then(() => setSaved(true)))}
      >
        Save
      </Button>
    </div>
  );
}
