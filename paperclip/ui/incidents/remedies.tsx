/** An incident's remedies, the best first, and the progress of the one that was pressed. */

import { useRef, useState } from "react";
import type { ReactNode } from "react";
import type { Incident } from "../api/Incident.ts";
import type { Remedy } from "../api/Remedy.ts";
import type { RemedyOffer } from "../api/RemedyOffer.ts";
import { useAsk } from "../data/ask.ts";
import { mayPress, useViewer } from "../data/viewer.ts";
import { Button } from "../kit/button.tsx";
import { InlineForm } from "../kit/inline-form.tsx";
import { pressing } from "./press.ts";
import { Progress } from "./progress.tsx";
import { hasQuestions, Questions } from "./questions.tsx";

/** `children` are further buttons for the same row. */
export function Remedies({ incident, children }: { incident: Incident; children: ReactNode }) {
  const [{ mend }, viewer, { ask, busy }] = [incident, useViewer(), useAsk()];
  const remedies = incident.remedies.filter((offer) => mayPress(viewer, offer));
  const forOthers = incident.remedies.find((offer) => !mayPress(viewer, offer));
  const [chosen, setChosen] = useState<Remedy>();
  const [group, opener] = [useRef<HTMLDivElement>(null), useRef<HTMLElement>(null)];
  const asking = remedies.find((offer) => offer.id === chosen && hasQuestions(offer));
  const [best] = remedies;

  function finish() {
    setChosen(undefined);
    (opener.current?.isConnected ? opener.current : group.current)?.focus({ preventScroll: true });
  }

  function press(offer: RemedyOffer, button: HTMLElement) {
    opener.current = button;
    setChosen(offer === asking ? undefined : offer.id);
    if (!hasQuestions(offer)) void ask(pressing(incident, offer)).then(finish);
  }

  return (
    <div className="kiki-remedies" role="group" aria-label="Fixes" tabIndex={-1} ref={group}>
      {mend && <Progress mend={mend} />}
      {viewer.mayAct && (
        <div className="kiki-actions">
          {remedies.map((offer) => (
            <Button
              key={offer.id}
              data-remedy={offer.id}
              look={offer === best && !asking && !incident.isLeftToKiki ? "primary" : "outline"}
              busy={busy && offer.id === chosen}
              inactive={busy}
              aria-expanded={hasQuestions(offer) ? offer === asking : undefined}
              onClick={({ currentTarget }) => press(offer, currentTarget)}
            >
              <bdi>{offer.label}</bdi>
            </Button>
          ))}
          {children}
        </div>
      )}
      {viewer.isKnown && forOthers && (
        <p className="kiki-muted">
          {forOthers.needsAdmin ? "An admin" : "An operator or an admin"} can press “
          <bdi>{forOthers.label}</bdi>”.
        </p>
      )}
      {asking && (
        <InlineForm
          key={asking.id}
          submit={asking.label}
          toAsk={(fields) => pressing(incident, asking, fields)}
          close={finish}
        >
          <Questions incident={incident} offer={asking} />
        </InlineForm>
      )}
    </div>
  );
}
