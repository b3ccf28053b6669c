/** The second step: from observing to acting, after a look at what Kiki would do. */

import { usePluginToast } from "@paperclipai/plugin-sdk/ui";
import { useEffect, useState } from "react";
import type { Preview } from "../api/Preview.ts";
import { SELDOM, useRoute } from "../data/resource.ts";
import { count } from "../format.ts";
import { Button } from "../kit/button.tsx";
import { Await, Notice, Section } from "../kit/layout.tsx";
import { IssueLink } from "../kit/links.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Due, Now } from "../kit/time.tsx";
import { DraftContext, useNewDraft } from "../settings/draft.ts";
import { useSavedSettings, WHO_CAN_SAVE } from "../settings/saved.ts";
import type { Saved } from "../settings/saved.ts";
import { TaskError, useTask } from "../settings/task.tsx";
import { Choices } from "./choices.tsx";

const PAUSE_IN_TYPING_MS = 300;

/** For a company that is observing. */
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
        <p>It wakes no agent and changes no issue until it is set to act.</p>
      </Notice>
      {isOpen && <NextHour />}
    </>
  );
}

function NextHour() {
  return (
    <div className="kiki-card">
      <Section
        title="If Kiki acts from now on"
        hint="In the next hour, if no agent answers a reminder and each fix works."
      >
        <Await loaded={useSavedSettings()}>{(saved) => <Confirm saved={saved} />}</Await>
      </Section>
    </div>
  );
}

function Confirm({ saved }: { saved: Saved }) {
  const draft = useNewDraft(saved?.configJson ?? {});
  const [toast, { run, busy, error }] = [usePluginToast(), useTask()];
  const asSaved = useRoute<Preview>("/preview", SELDOM);
  const settings = useAfterTyping(
    draft.isEdited() ? JSON.stringify({ reaper: draft.get("reaper") }) : undefined,
  );
  const asChosen = useRoute<Preview>(settings && "/preview", SELDOM, { settings: settings ?? "" });

  async function act() {
    await draft.save("reaper.", { "reaper.mode": "act" });
    toast({ tone: "success", title: "Kiki acts from its next sweep, within two minutes" });
  }

  // The plan comes last, so that a choice does not move away as it changes the plan.
  return (
    <DraftContext value={draft}>
      {asSaved.data && <Choices choices={asSaved.data.choices} />}
      <Await loaded={settings ? asChosen : asSaved}>
        {(preview) => <Plan preview={preview} />}
      </Await>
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

function useAfterTyping<Value>(value: Value) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_IN_TYPING_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

function Plan({ preview }: { preview: Preview }) {
  const { steps, stepCount } = preview;
  return (
    <Section title="What Kiki would do" amount={stepCount} hint={inShort(preview)}>
      {steps.length > 0 && (
        <Now value={preview.now}>
          <PagedList items={[...steps.entries()]} pageSize={10}>
            {([index, step]) => (
              <li key={index} className="kiki-planned">
                {step.issueId ? <IssueLink issue={step} /> : <span>No issue</span>}
                <span className="kiki-muted">
                  <bdi>{step.text}</bdi>, <Due at={step.at} now="at once" />
                </span>
              </li>
            )}
          </PagedList>
        </Now>
      )}
      {stepCount > steps.length && (
        <p className="kiki-muted">And {count(stepCount - steps.length, "later step")}.</p>
      )}
    </Section>
  );
}

function inShort({ wakes, warnings, escalations, changes, incidents }: Preview) {
  const deeds = [
    wakes > 0 && `send ${count(wakes, "wake")}`,
    changes > 0 && `stop ${count(changes, "loop")}`,
    warnings > 0 && `comment on ${count(warnings, "issue")} whose status has not changed for long`,
    escalations > 0 && `escalate ${count(escalations, "time")}`,
    incidents > 0 && `report ${count(incidents, "incident")}`,
  ].filter((deed) => deed !== false);
  if (deeds.length === 0) return "Kiki would do nothing, because nothing is due.";
  return `Kiki would ${new Intl.ListFormat("en").format(deeds)}.`;
}
