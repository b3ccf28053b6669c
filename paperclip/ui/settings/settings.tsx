/** Kiki's settings page. Its sections and fields are generated from the component's settings. */

import { useCompanyId } from "../data/resource.ts";
import { useViewer } from "../data/viewer.ts";
import { sentence } from "../format.ts";
import { Button } from "../kit/button.tsx";
import { Await, Notice } from "../kit/layout.tsx";
import { Link } from "../kit/links.tsx";
import { Root } from "../kit/root.tsx";
import { DraftContext, useDraft, useNewDraft } from "./draft.ts";
import { PlainSecrets } from "./plain-secrets.tsx";
import { SaveBar } from "./save-bar.tsx";
import { useSavedSettings, valuesOf, WHO_CAN_SAVE } from "./saved.ts";
import type { Saved } from "./saved.ts";
import { SettingsSection } from "./section.tsx";
import { WorkspaceProvider } from "./slack-pickers.tsx";
import { useUnsavedEdits } from "./unsaved.ts";
import { FIELDS, isAbout, SECTIONS } from "./values.ts";

export function KikiSettings() {
  const [loaded, { isKnown }] = [useSavedSettings(), useViewer()];
  return (
    <Root className="kiki-page kiki-settings" key={useCompanyId()}>
      <Await loaded={isKnown ? loaded : {}}>{(saved) => <Form saved={saved} />}</Await>
    </Root>
  );
}

function Form({ saved }: { saved: Saved }) {
  const draft = useNewDraft(valuesOf(saved), useUnsavedEdits());
  return (
    <DraftContext value={draft}>
      <p className="kiki-muted">
        These settings belong to this company. <Link to="/kiki">Kiki's page</Link> shows what it
        does, and <Link to="/kiki/checklist">the checklist</Link> whether each feature works.
      </p>
      {draft.isReadOnly && (
        <Notice tone="info" title="You can read these settings, but not change them">
          <p>To have one changed, ask {WHO_CAN_SAVE}.</p>
        </Notice>
      )}
      <PlainSecrets />
      <UnshownMistakes />
      <WorkspaceProvider>
        {SECTIONS.map((section) => (
          <SettingsSection key={section.key} section={section} />
        ))}
      </WorkspaceProvider>
      {!draft.isReadOnly && <SaveBar wasEverSaved={saved !== null} />}
    </DraftContext>
  );
}

/** Such as a key that a later Kiki saved. It has no field, so it can only be removed. */
function UnshownMistakes() {
  const draft = useDraft();
  const unshown = draft.mistakes.filter((it) => !FIELDS.some((field) => isAbout(it, field)));
  return unshown.map(({ field, reason }) => (
    <Notice
      key={field}
      tone="bad"
      title={field}
      action={<Button onClick={() => draft.set(field, undefined)}>Remove it</Button>}
    >
      <p>{sentence(reason)}</p>
    </Notice>
  ));
}
