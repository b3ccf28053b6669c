/** Offers an admin to move the tokens that were saved as plain text into secrets. */

import { useCompanyId } from "../data/resource.ts";
import { useViewer } from "../data/viewer.ts";
import { Button } from "../kit/button.tsx";
import { Notice } from "../kit/layout.tsx";
import { saveAndShow, useSavedSettings } from "./saved.ts";
import { TaskError, useTask } from "./task.tsx";
import { plainSecrets } from "./values.ts";

export function PlainSecrets() {
  return useViewer().maySaveSettings && <Offer />;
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
