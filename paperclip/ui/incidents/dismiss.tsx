/** Acknowledging and snoozing. Each button turns into its own undo, and so keeps the focus. */

import type { AboutIncident } from "../api/AboutIncident.ts";
import type { Incident } from "../api/Incident.ts";
import { WithNames } from "../data/people.tsx";
import { Badge } from "../kit/badge.tsx";
import { AskButton } from "../kit/button.tsx";
import { Due } from "../kit/time.tsx";

const DISMISSALS = [
  {
    state: "acknowledged",
    path: "/incidents/acknowledge",
    label: "Acknowledge",
    done: "Acknowledged",
    effect: "Kiki stops telling people, until the cause changes.",
  },
  {
    state: "snoozed",
    path: "/incidents/snooze",
    label: "Snooze",
    done: "Snoozed",
    effect: "Kiki stops telling people for a day.",
  },
] as const;

export function DismissButtons({
  incident,
  onPress,
}: {
  incident: Incident;
  onPress?: () => void;
}) {
  const body: AboutIncident = { incidentId: incident.id };
  const reopen = { path: "/incidents/reopen", body, done: `Open again: ${incident.headline}` };
  return DISMISSALS.map(({ state, path, label, done, effect }) =>
    incident.state === state ? (
      <AskButton
        key={state}
        look="quiet"
        title="Kiki tells people again."
        ask={reopen}
        onClickCapture={onPress}
      >
        Undo {label.toLowerCase()}
      </AskButton>
    ) : (
      <AskButton
        key={state}
        look="quiet"
        title={effect}
        onClickCapture={onPress}
        ask={{ path, body, done: `${done}: ${incident.headline}` }}
      >
        {label}
      </AskButton>
    ),
  );
}

export function DismissedBadge({
  incident: { dismissedBy, snoozedUntil },
}: {
  incident: Incident;
}) {
  if (dismissedBy === null) return null;
  return (
    <Badge tone="neutral">
      {snoozedUntil ? "Snoozed" : "Acknowledged"} by <WithNames text={dismissedBy} />
      {snoozedUntil && (
        <>
          , back <Due at={snoozedUntil} />
        </>
      )}
    </Badge>
  );
}
