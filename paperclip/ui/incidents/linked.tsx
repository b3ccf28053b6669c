/** The one incident that a link from Slack or the dashboard names. */

import type { Incident } from "../api/Incident.ts";
import type { Mend } from "../api/Mend.ts";
import { usePages } from "../data/pages.ts";
import { Await, Empty } from "../kit/layout.tsx";
import { Link } from "../kit/links.tsx";
import { RouteList } from "../kit/paged-list.tsx";
import type { Reaper } from "../stalls/stall.tsx";
import { IncidentCard } from "./card.tsx";
import { Fixes } from "./progress.tsx";

export function LinkedIncident(props: { id: string; mends: Mend[]; reaper: Reaper }) {
  const { id, mends, reaper } = props;
  const pages = usePages<Incident>("/incidents", 1, { incidentId: id });
  const itsFixes = mends.filter(({ incidentId }) => incidentId === id);
  return (
    <>
      <Await loaded={pages}>
        {({ total }) =>
          total > 0 ? (
            <div className="kiki-cards" data-urgent>
              <RouteList pages={pages}>
                {(incident) => <IncidentCard key={id} incident={incident} reaper={reaper} />}
              </RouteList>
            </div>
          ) : (
            <>
              <Empty title="That incident is no longer open" />
              <Fixes title="Its fixes" mends={itsFixes} />
            </>
          )
        }
      </Await>
      <p>
        <Link to="/kiki/stalls">Show all stalls and incidents</Link>
      </p>
    </>
  );
}
