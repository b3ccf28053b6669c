/** A page of incidents. Dismissing one ranks it last, but its card and its Undo stay where they are. */

import { useState } from "react";
import type { Incident } from "../api/Incident.ts";
import type { Page } from "../api/Page.ts";
import type { Pages } from "../data/pages.ts";
import { OFTEN, useRoute } from "../data/resource.ts";
import { ListPage } from "../kit/paged-list.tsx";
import type { Reaper } from "../stalls/stall.tsx";
import { IncidentCard } from "./card.tsx";

interface Placed {
  incident: Incident;
  place: number;
}

export function IncidentList({ pages, reaper }: { pages: Pages<Incident>; reaper: Reaper }) {
  const [kept, setKept] = useState({ on: pages.key, cards: [] as Placed[] });
  if (kept.on !== pages.key) setKept({ on: pages.key, cards: [] });
  const isKept = ({ id }: Incident) => kept.cards.some(({ incident }) => incident.id === id);
  const { items = [], total = 0 } = pages.data ?? {};
  const shown = items.filter((incident) => !isKept(incident));
  for (const { incident, place } of kept.cards.toSorted((a, b) => a.place - b.place)) {
    shown.splice(place, 0, incident);
  }
  function keep(incident: Incident, place: number) {
    if (!isKept(incident)) setKept({ ...kept, cards: [...kept.cards, { incident, place }] });
  }
  const rows = shown.map((incident, place) => (
    <Card
      key={incident.id}
      {...{ incident, reaper }}
      isKept={isKept(incident)}
      onDismiss={() => keep(incident, place)}
    />
  ));
  return (
    <div className="kiki-cards">
      <ListPage {...pages} rows={rows} amount={items.length} total={total} />
    </div>
  );
}

interface CardProps {
  incident: Incident;
  reaper: Reaper;
  isKept: boolean;
  onDismiss: () => void;
}

/** One that is kept may have left the page, so it asks for itself. */
function Card({ incident, isKept, ...rest }: CardProps) {
  const own = useRoute<Page<Incident>>(isKept ? "/incidents" : undefined, OFTEN, {
    incidentId: incident.id,
  });
  const latest = own.data ? own.data.items[0] : incident;
  return latest && <IncidentCard incident={latest} {...rest} />;
}
