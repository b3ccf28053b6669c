/** How far a fix has got. */

import type { Mend } from "../api/Mend.ts";
import type { MendState } from "../api/MendState.ts";
import { WithNames } from "../data/people.tsx";
import { count } from "../format.ts";
import { Badge } from "../kit/badge.tsx";
import type { Tone } from "../kit/badge.tsx";
import { Notice, Section } from "../kit/layout.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Ago } from "../kit/time.tsx";

const STATES: Record<MendState, [Tone, string]> = {
  working: ["info", "In progress"],
  mended: ["good", "Fixed"],
  failed: ["bad", "Did not work"],
  ended: ["neutral", "Ended"],
};

/** A brake is `working` for as long as it holds. */
const isBraking = ({ remedy, state }: Mend) => remedy === "brake" && state === "working";

export function ProgressBadge({ mend }: { mend: Mend }) {
  const [tone, words] = STATES[mend.state];
  return <Badge tone={tone}>{isBraking(mend) ? "Brake on" : words}</Badge>;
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

/** Outside `act`. Releasing them unasked would start the loops again. */
export function BrakesLeftOn({ mends }: { mends: Mend[] }) {
  const brakes = mends.filter(isBraking);
  if (brakes.length === 0) return null;
  return (
    <Notice tone="warning" title={`Kiki stopped acting with ${count(brakes.length, "brake")} on`}>
      <p>
        <bdi>{brakes.map(({ label }) => label).join(". ")}</bdi>. Kiki releases a brake only in the
        mode act. To do so by hand, remove the issue's blocker or resume its tree, and assign it
        again if it has no agent.
      </p>
    </Notice>
  );
}
