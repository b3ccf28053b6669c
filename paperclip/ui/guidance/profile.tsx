/** What Kiki has learnt of the company, each finding beside its evidence, and where it reads. */

import type { Area } from "../api/Area.ts";
import type { Collection } from "../api/Collection.ts";
import type { Habit } from "../api/Habit.ts";
import type { HabitReview } from "../api/HabitReview.ts";
import type { Profile } from "../api/Profile.ts";
import { count, number, shortDate } from "../format.ts";
import { Badge } from "../kit/badge.tsx";
import { AskButton } from "../kit/button.tsx";
import { Section } from "../kit/layout.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Ago, Due } from "../kit/time.tsx";
import { HeatMap } from "./heat-map.tsx";

const AREAS: Record<Area, string> = {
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
            {found.map((habit) => (
              <HabitLine key={habit.id} habit={habit} />
            ))}
          </div>
        ))}
      </div>
    </Section>
  );
}

function HabitLine({ habit }: { habit: Habit }) {
  const { id, says, dismissed } = habit;
  const body: HabitReview = { id, dismissed: !dismissed };
  const isOfSeveral = ["tools", "topics"].includes(habit.finding.kind);
  const done = dismissed ? "Restored the habit" : "Dismissed the habit";
  return (
    <div className="kiki-habit">
      <div>
        <p>{dismissed ? <s>{says}</s> : says}</p>
        <p className="kiki-facts">
          {dismissed && <span>No agent is told this</span>}
          <span>
            {isOfSeveral ? "Each seen at least" : "Seen"} {number(habit.count)} times in{" "}
            {number(habit.of)}
          </span>
          <span>{Math.round(habit.confidence * 100)}% confidence</span>
        </p>
      </div>
      <AskButton look="quiet" ask={{ path: "/habits/review", body, done }}>
        {dismissed ? "Restore" : "Dismiss"}
      </AskButton>
    </div>
  );
}

export function Channels({ collection }: { collection: Collection }) {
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
