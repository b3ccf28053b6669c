/** The sidebar's link to the page, with the number of things that wait for a person. */

import type { Summary } from "../api/Summary.ts";
import { useCompany, useReportSelection } from "../data/company.ts";
import { SELDOM, useRoute } from "../data/resource.ts";
import { useHealth } from "../data/summary.ts";
import { number } from "../format.ts";
import { Link, useSegments } from "../kit/links.tsx";
import { Frame } from "../kit/root.tsx";

export function KikiSidebarEntry() {
  const { data: summary, error } = useRoute<Summary>("/summary", SELDOM);
  useReportSelection();
  const name = useCompany().data?.name;
  const waiting = summary ? summary.openIncidents + summary.proposalsToDecide : 0;
  const isBroken = useHealth(summary)?.tone === "bad" || error !== undefined;
  const label = ["Kiki", waiting > 0 && `${waiting} waiting`, isBroken && "not working"];
  return (
    <Frame>
      <Link
        to="/kiki"
        className="kiki-sidebar"
        title={name && `Kiki for ${name}`}
        aria-label={label.filter(Boolean).join(", ")}
        aria-current={useSegments()[1] === "kiki" ? "page" : undefined}
      >
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <circle cx="12" cy="12" r="10" />
          <path d="M6 12h2.5l2-4 3 8 2-4H18" />
          {isBroken && <circle className="kiki-alarm" cx="20" cy="4" r="5" />}
        </svg>
        <span>Kiki</span>
        {waiting > 0 && <small>{number(waiting)}</small>}
      </Link>
    </Frame>
  );
}
