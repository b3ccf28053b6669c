/** Where the period's runs and tokens went. */

import type { Day } from "../api/Day.ts";
import type { Results } from "../api/Results.ts";
import { compact, number } from "../format.ts";
import { causeName } from "../stalls/causes.tsx";
import { ranked } from "./period.ts";
import { Shares } from "./shares.tsx";
import type { Share } from "./shares.tsx";

const NAMED = 10;

export function Rankings({ days, agentNames }: { days: Day[] } & Pick<Results, "agentNames">) {
  const agentName = (id: string) => agentNames[id] ?? "A removed agent";
  return (
    <div className="kiki-grid">
      <Ranking
        title="Runs by agent"
        daily={days.map((day) => day.runsByAgent)}
        nameOf={agentName}
      />
      <Ranking
        title="Runs by cause"
        daily={days.map((day) => day.runsByCause)}
        nameOf={causeName}
      />
      <Ranking
        title="Tokens by agent, at least"
        daily={days.map((day) => day.tokensByAgent)}
        nameOf={agentName}
      />
      <Ranking
        title="Tokens by cause, at least"
        daily={days.map((day) => day.tokensByCause)}
        nameOf={causeName}
      />
    </div>
  );
}

interface Props<Key extends string> {
  title: string;
  daily: Partial<Record<Key, number>>[];
  nameOf: (key: Key) => string;
}

function Ranking<Key extends string>({ title, daily, nameOf }: Props<Key>) {
  const amounts = ranked(daily);
  if (amounts.length === 0) return null;
  const shares = amounts.slice(0, NAMED).map(([key, sum]): Share => [nameOf(key), "info", sum]);
  const rest = amounts.slice(NAMED);
  if (rest.length > 0) {
    const together = rest.reduce((total, [, sum]) => total + sum, 0);
    shares.push([`${number(rest.length)} more`, "neutral", together]);
  }
  return (
    <section className="kiki-card" aria-label={title}>
      <h3>{title}</h3>
      <Shares shares={shares} format={compact} />
    </section>
  );
}
