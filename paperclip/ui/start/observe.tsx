/** The first step, and all that Kiki's page shows until it has been taken. */

import { KIKI_ROUTES, request } from "../data/request.ts";
import { refreshAll, useCompanyId } from "../data/resource.ts";
import { useViewer } from "../data/viewer.ts";
import { Button } from "../kit/button.tsx";
import { saveSettings, WHO_CAN_SAVE } from "../settings/saved.ts";
import { TaskError, useTask } from "../settings/task.tsx";

export function StartObserving() {
  const [companyId, viewer, { run, busy, error }] = [useCompanyId(), useViewer(), useTask()];

  async function start() {
    // Any save has Paperclip run Kiki's jobs.
    await saveSettings(companyId, {});
    // This only spares the wait for the first sweep, which reports its own failure.
    await request(`${KIKI_ROUTES}/stalls/refresh`, { companyId }).catch(() => undefined);
    await refreshAll();
  }

  return (
    <section className="kiki-start" aria-labelledby="kiki-start">
      <h2 id="kiki-start">See which work has stalled</h2>
      <p>
        Kiki finds the issues that your agents have stopped working on, and says why. At first it
        only observes: it wakes no agent and changes no issue.
      </p>
      {viewer.maySaveSettings && (
        <Button look="primary" busy={busy} onClick={() => run(start)}>
          Start observing
        </Button>
      )}
      {viewer.isKnown && !viewer.maySaveSettings && (
        <p>
          <strong>Kiki has not been started.</strong> Send this page to {WHO_CAN_SAVE}. They can
          start it with one press.
        </p>
      )}
      <TaskError error={error} />
    </section>
  );
}
