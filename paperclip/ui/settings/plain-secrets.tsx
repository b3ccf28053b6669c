/** Offers an admin to move the tokens that were saved as plain text into secrets, or out of other fields. */

import { useCompanyId } from "../data/resource.ts";
import { useViewer } from "../data/viewer.ts";
import { Button } from "../kit/button.tsx";
import { Notice } from "../kit/layout.tsx";
import { misplacedIn } from "./misplaced.ts";
import { saveAndShow, useSavedSettings } from "./saved.ts";
import { TaskError, useTask } from "./task.tsx";
import { plainSecrets } from "./values.ts";

export function PlainSecrets() {
  return (
    useViewer().maySaveSettings && (
      <>
        <Misplaced />
        <Offer />
      </>
    )
  );
}

function Misplaced() {
  const [companyId, { run, busy, error }] = [useCompanyId(), useTask()];
  const labels = misplacedIn(useSavedSettings().data?.configJson ?? {});
  if (labels.length === 0) return null;
  const remove = (
    <Button look="primary" busy={busy} onClick={() => run(() => saveAndShow(companyId, {}))}>
      {labels.length === 1 ? "Remove the token" : "Remove the tokens"}
    </Button>
  );
  return (
    <Notice tone="bad" title={`A token is saved in ${labels.join(", ")}`} action={remove}>
      <p>
        Kiki does not show it, and any save removes it. Until then every member of the company can
        read it through Paperclip's API, so replace it where it was issued as well.
      </p>
      <TaskError error={error} />
    </Notice>
  );
}

function Offer() {
  const [companyId, { run, busy, error }] = [useCompanyId(), useTask()];
  const plain = plainSecrets(useSavedSettings().data?.configJson ?? {}).filter(({ text }) => text);
  if (plain.length === 0) return null;
  const move = (
    <Button look="primary" busy={busy} onClick={() => run(() => saveAndShow(companyId, {}))}>
      {plain.length === 1 ? "Move it into a secret" : "Move them into secrets"}
    </Button>
  );
  const labels = plain.map(({ label }) => label).join(", ");
  return (
    <Notice tone="bad" title={`Saved as plain text: ${labels}`} action={move}>
      <p>
        Every member of the company can read plain text in the settings, so Kiki stays out of Slack
        until it is moved. If someone should not have seen a token, replace it in Slack as well.
      </p>
      <TaskError error={error} />
    </Notice>
  );
}
