/** The issues that an incident holds up. Their stalls are fetched only when a person asks. */

import { useState } from "react";
import type { Incident } from "../api/Incident.ts";
import type { Stall } from "../api/Stall.ts";
import { usePages } from "../data/pages.ts";
import { number } from "../format.ts";
import { Button } from "../kit/button.tsx";
import { Await } from "../kit/layout.tsx";
import { IssueLink } from "../kit/links.tsx";
import { PagedList, RouteList } from "../kit/paged-list.tsx";
import { StallRow } from "../stalls/stall.tsx";
import type { Reaper } from "../stalls/stall.tsx";

interface Props {
  incident: Incident;
  reaper: Reaper;
  only?: Stall;
}

export function HeldIssues({ incident, reaper, only }: Props) {
  const [isOpen, setOpen] = useState(false);
  if (only) {
    return (
      <div className="kiki-held">
        <PagedList items={[only]}>
          {(stall) => <StallRow key={stall.issueId} stall={stall} reaper={reaper} brief />}
        </PagedList>
      </div>
    );
  }
  const named = incident.issues;
  const more = incident.issueCount - named.length;
  return (
    <div className="kiki-held">
      <div className="kiki-row">
        <div>
          {!isOpen &&
            named.map((issue) => (
              <p key={issue.issueId}>
                <IssueLink issue={issue} />
              </p>
            ))}
          {!isOpen && more > 0 && <p className="kiki-muted">and {number(more)} more</p>}
          {isOpen && <p className="kiki-muted">What it holds up</p>}
        </div>
        <div className="kiki-actions">
          <Button look="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            Details
          </Button>
        </div>
      </div>
      {isOpen && <HeldStalls incident={incident} reaper={reaper} />}
    </div>
  );
}

function HeldStalls({ incident, reaper }: Props) {
  const pages = usePages<Stall>("/stalls", 10, { incidentId: incident.id });
  return (
    <Await loaded={pages}>
      {() => (
        <RouteList pages={pages}>
          {(stall) => <StallRow key={stall.issueId} stall={stall} reaper={reaper} brief />}
        </RouteList>
      )}
    </Await>
  );
}
