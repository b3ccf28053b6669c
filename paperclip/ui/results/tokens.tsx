/** Where the period's tokens went. A subscription's runs cost $0.00, so dollars would not show it. */

import type { Day } from "../api/Day.ts";
import type { Results } from "../api/Results.ts";
import { compact, number } from "../format.ts";
import { causeName } from "../stalls/causes.tsx";
import { ranked } from "./period.ts";
import { Shares } from "./shares.tsx";
import type { Share } from "./shares.tsx";

const NAMED = 10;

export function Tokens({ days, agentNames }: { days: Day[] } & Pick<Results, "agentNames">) {
  return (
    <div className="kiki-grid">
      <Ranking
        title="Tokens by agent"
        amounts={ranked(days.map((day) => day.tokensByAgent))}
        nameOf={(id) => agentNames[id] ?? "A removed agent"}
      />
      <Ranking
        title="Tokens by cause"
        amounts={ranked(days.map((day) => day.tokensByCause))}
        nameOf={causeName}
      />
    </div>
  );
}

interface Props<Key> {
  title: string;
  amounts: [Key, number][];
  nameOf: (key: Key) => string;
}

function Ranking<Key>({ title, amounts, nameOf }: Props<Key>) {
  const shares = amounts.slice(0, NAMED).map(([key, sum]): Share => [nameOf(key), "info", sum]);
  const rest = amounts.slice(NAMED);
  if (rest.length > 0) {
    const together = rest.reduce((total, [, sum]) => total + sum, 0);
    shares.push([`${number(rest.length)} more`, "neutral", together]);
  }
  return (
    <section className="kiki-card" aria-label={title}>
      <h3>{title}</h3>
      {shares.length > 0 ? (
        <Shares shares={shares} format={compact} />
      ) : (
        <p className="kiki-muted">Kiki's wakes used no tokens in this period.</p>
      )}
    </section>
  );
}
