/** An incident's remedies, the best first, and the progress of the one that was pressed. */

import { useRef, useState } from "react";
import type { ReactNode } from "react";
import type { Incident } from "../api/Incident.ts";
import type { Remedy } from "../api/Remedy.ts";
import type { RemedyOffer } from "../api/RemedyOffer.ts";
import { useAsk } from "../data/ask.ts";
import { useViewer } from "../data/viewer.ts";
import { Button } from "../kit/button.tsx";
import { InlineForm } from "../kit/inline-form.tsx";
import { pressing } from "./press.ts";
import { Progress } from "./progress.tsx";
import { hasQuestions, Questions } from "./questions.tsx";

/** `children` are further buttons for the same row. */
export function Remedies({ incident, children }: { incident: Incident; children: ReactNode }) {
  const { remedies, mend } = incident;
  const [viewer, { ask, busy }] = [useViewer(), useAsk()];
  const [chosen, setChosen] = useState<Remedy>();
  const [group, opener] = [useRef<HTMLDivElement>(null), useRef<HTMLElement>(null)];
  const asking = remedies.find((offer) => offer.id === chosen && hasQuestions(offer));
  const needsOther = (offer: RemedyOffer) => offer.needsAdmin && !viewer.mayManageAgents;
  const best = remedies.find((offer) => !needsOther(offer));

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
      {viewer.mayAct &&
        remedies.filter(needsOther).map(({ id, label }) => (
          <p key={id} className="kiki-muted">
            “<bdi>{label}</bdi>” needs an admin. Paperclip will refuse it, unless you have been
            given the right to manage agents.
          </p>
        ))}
      {viewer.isKnown && !viewer.mayAct && remedies[0] && (
        <p className="kiki-muted">
          {remedies[0].needsAdmin ? "An admin" : "An operator or an admin"} can press “
          <bdi>{remedies[0].label}</bdi>”.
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
