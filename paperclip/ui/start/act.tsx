/** The second step: from observing to acting, after a look at what Kiki would do. */

import { usePluginToast } from "@paperclipai/plugin-sdk/ui";
import { useState } from "react";
import type { Choice } from "../api/Choice.ts";
import type { Preview } from "../api/Preview.ts";
import type { Step } from "../api/Step.ts";
import { SELDOM, useRoute } from "../data/resource.ts";
import { count } from "../format.ts";
import { Button } from "../kit/button.tsx";
import { Await, Notice, Section } from "../kit/layout.tsx";
import { IssueLink } from "../kit/links.tsx";
import { Due } from "../kit/time.tsx";
import { DraftContext, useNewDraft } from "../settings/draft.ts";
import { useSavedSettings, WHO_CAN_SAVE } from "../settings/saved.ts";
import type { Saved } from "../settings/saved.ts";
import { TaskError, useTask } from "../settings/task.tsx";
import { Choices } from "./choices.tsx";

const STEPS: Record<Step, (agent: string) => string> = {
  remind: (agent) => `Remind ${agent}`,
  escalate: (agent) => `Escalate, as ${agent} has not moved it`,
  probe: (agent) => `Wake ${agent} to see if the failure is over`,
  restart: (agent) => `Restart ${agent}`,
  brake: () => "Stop the loop",
  "fresh-session": (agent) => `Restart ${agent} in a fresh session`,
  "fall-back": () => "Carry it on with a fallback",
};

/** For a company that is observing. It needs a `Now` around it. */
export function StartActing() {
  const [isOpen, setOpen] = useState(false);
  const opener = (
    <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
      See what Kiki would do
    </Button>
  );
  return (
    <>
      <Notice tone="info" title="Kiki is only observing" action={opener}>
        <p>It wakes no agent and changes no issue until you let it act.</p>
      </Notice>
      {isOpen && <NextHour />}
    </>
  );
}

function NextHour() {
  const saved = useSavedSettings();
  return (
    <div className="kiki-card">
      <Section title="If Kiki acts from now on" hint="In the next hour, if no agent stirs.">
        <Await loaded={useRoute<Preview>("/preview", SELDOM)}>
          {(preview) => (
            <>
              <p>{inShort(preview)}</p>
              {preview.steps.length > 0 && <Steps preview={preview} />}
              <Await loaded={saved}>
                {(it) => <Confirm saved={it} choices={preview.choices} />}
              </Await>
            </>
          )}
        </Await>
      </Section>
    </div>
  );
}

function inShort({ wakes, warnings, escalations, incidents }: Preview) {
  const deeds = [
    wakes > 0 && `wake the agents of ${count(wakes, "issue")}`,
    warnings > 0 && `comment on ${count(warnings, "issue")} whose status has not changed for long`,
    escalations > 0 && `escalate ${count(escalations, "issue")}`,
    incidents > 0 && `report ${count(incidents, "incident")}`,
  ].filter((deed) => deed !== false);
  if (deeds.length === 0) return "Kiki would do nothing, because nothing is due.";
  return `Kiki would ${new Intl.ListFormat("en").format(deeds)}.`;
}

function Steps({ preview }: { preview: Preview }) {
  return (
    <div className="kiki-list">
      <ul>
        {preview.steps.map((step, index) => (
          <li key={index} className="kiki-planned">
            <IssueLink issue={step} />
            <span className="kiki-muted">
              <bdi>{STEPS[step.step](step.agentName)}</bdi>, <Due at={step.at} now="at once" />
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Confirm({ saved, choices }: { saved: Saved; choices: Choice[] }) {
  const draft = useNewDraft(saved?.configJson ?? {});
  const [toast, { run, busy, error }] = [usePluginToast(), useTask()];

  async function act() {
    await draft.save("reaper.", { "reaper.mode": "act" });
    toast({ tone: "success", title: "Kiki acts from its next sweep, within two minutes" });
  }

  return (
    <DraftContext value={draft}>
      <Choices choices={choices} />
      {draft.isReadOnly ? (
        <p>To let Kiki act, ask {WHO_CAN_SAVE}.</p>
      ) : (
        <div className="kiki-verdict">
          <p className="kiki-muted">Each wake starts a run. You can go back in the settings.</p>
          <Button look="primary" busy={busy} onClick={() => run(act)}>
            Start acting
          </Button>
        </div>
      )}
      <TaskError error={error} />
    </DraftContext>
  );
}
