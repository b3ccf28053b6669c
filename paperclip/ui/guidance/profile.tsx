/** What Kiki has learnt of the company, each finding beside its evidence, and where it reads. */

import type { Collection, Pattern, Profile } from "../data/profile.ts";
import { count, number, shortDate } from "../format.ts";
import { Badge } from "../kit/badge.tsx";
import { Section } from "../kit/layout.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Ago, Due } from "../kit/time.tsx";
import { HeatMap } from "./heat-map.tsx";

const AREAS: Record<Pattern["area"], string> = {
  rhythm: "Rhythm",
  communication: "Communication",
  decisions: "Decisions",
  topics: "Topics",
};

export function CompanyProfile({ profile }: { profile: Profile }) {
  const { messages, channels, oldestDay, newestDay, patterns } = profile;
  const period =
    oldestDay && newestDay ? `, ${shortDate(oldestDay)} to ${shortDate(newestDay)}` : "";
  const hint = `From ${count(messages, "message")} by people in ${count(channels, "channel")}${period}.`;
  const byArea = Map.groupBy(patterns, ({ area }) => area);
  return (
    <Section title="Profile" hint={hint}>
      <HeatMap counts={profile.heatMap} timeZone={profile.timeZone} />
      {patterns.length === 0 && <p className="kiki-muted">No pattern has enough evidence yet.</p>}
      <div className="kiki-grid">
        {[...byArea].map(([area, found]) => (
          <div key={area} className="kiki-card">
            <h3>{AREAS[area]}</h3>
            {found.map((pattern) => (
              <div key={pattern.says}>
                <p>{pattern.says}</p>
                <p className="kiki-facts">
                  <span>
                    Seen {number(pattern.count)} times in {number(pattern.of)}
                  </span>
                  <span>{Math.round(pattern.confidence * 100)}% confidence</span>
                </p>
              </div>
            ))}
          </div>
        ))}
      </div>
    </Section>
  );
}

export function Sources({ collection }: { collection: Collection }) {
  const { channels, channelsLeft, nextAt, heldUp } = collection;
  let hint = nextAt ? (
    <>
      The next collection is due <Due at={nextAt} />.
    </>
  ) : (
    "The first collection is due."
  );
  if (channelsLeft > 0) hint = `Reading, with ${count(channelsLeft, "channel")} to go.`;
  return (
    <Section title="Channels" amount={channels.length} hint={heldUp ?? hint}>
      {channels.length > 0 && (
        <PagedList items={channels} pageSize={8}>
          {({ name, readAt, problem }) => (
            <li key={name} className="kiki-entry">
              <strong>
                #<bdi>{name}</bdi>
              </strong>
              <p>
                {problem && (
                  <>
                    <Badge tone="warning">Problem</Badge> {problem}
                  </>
                )}
              </p>
              <span className="kiki-muted">
                {readAt ? (
                  <>
                    Read <Ago at={readAt} />
                  </>
                ) : (
                  "Not read yet"
                )}
              </span>
            </li>
          )}
        </PagedList>
      )}
    </Section>
  );
}
