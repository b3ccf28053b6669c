/** How far a fix has got. */

import type { Mend } from "../api/Mend.ts";
import type { MendState } from "../api/MendState.ts";
import { WithNames } from "../data/people.tsx";
import { Badge } from "../kit/badge.tsx";
import type { Tone } from "../kit/badge.tsx";
import { Section } from "../kit/layout.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Ago } from "../kit/time.tsx";

const STATES: Record<MendState, [Tone, string]> = {
  working: ["info", "In progress"],
  mended: ["good", "Fixed"],
  failed: ["bad", "Did not work"],
};

export function ProgressBadge({ mend }: { mend: Mend }) {
  // A brake is `working` for as long as it holds.
  const isBraking = mend.remedy === "brake" && mend.state === "working";
  const [tone, words] = STATES[mend.state];
  return <Badge tone={tone}>{isBraking ? "Brake on" : words}</Badge>;
}

export function Progress({ mend }: { mend: Mend }) {
  return (
    <div className="kiki-aside" data-tone={STATES[mend.state][0]} role="status">
      <p className="kiki-title">
        <bdi>{mend.label}</bdi> <ProgressBadge mend={mend} />
      </p>
      <p>{mend.detail}</p>
      {/* Or a screen reader would announce the time at each refresh. */}
      <p className="kiki-muted" aria-live="off">
        By <WithNames text={mend.by} />, <Ago at={mend.at} />
      </p>
    </div>
  );
}

/** Fixes away from their incidents, which may have closed. */
export function Fixes({ title, mends }: { title: string; mends: Mend[] }) {
  if (mends.length === 0) return null;
  return (
    <Section title={title}>
      <PagedList items={mends} pageSize={5}>
        {(mend) => (
          <li key={`${mend.incidentId} ${mend.remedy} ${mend.at}`} className="kiki-row">
            <div>
              <bdi className="kiki-muted">{mend.headline}</bdi>
              <Progress mend={mend} />
            </div>
          </li>
        )}
      </PagedList>
    </Section>
  );
}
