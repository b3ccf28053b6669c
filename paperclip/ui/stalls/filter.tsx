/** Narrows a long list of stalls by words and by cause. */

import type { Cause, Stall } from "../data/status.ts";
import { number } from "../format.ts";
import { causeName } from "./causes.tsx";

export interface Filter {
  words: string;
  cause: Cause | "";
}

export const NO_FILTER: Filter = { words: "", cause: "" };

export function matching(stalls: Stall[], filter: Filter) {
  const words = filter.words.toLowerCase().split(/\s+/);
  return stalls.filter(({ cause, identifier, title, agentName }) => {
    const text = `${identifier} ${title} ${agentName}`.toLowerCase();
    return (!filter.cause || cause === filter.cause) && words.every((word) => text.includes(word));
  });
}

interface Props {
  stalls: Stall[];
  filter: Filter;
  onChange: (filter: Filter) => void;
}

export function FilterBar({ stalls, filter, onChange }: Props) {
  const byCause = Map.groupBy(stalls, ({ cause }) => cause);
  // The chosen cause stays on offer after its last stall has gone.
  if (filter.cause && !byCause.has(filter.cause)) byCause.set(filter.cause, []);
  return (
    <div className="kiki-filter" role="search">
      <input
        type="search"
        aria-label="Search stalls"
        placeholder="Search by issue or agent"
        value={filter.words}
        onChange={({ target }) => onChange({ ...filter, words: target.value })}
      />
      <select
        aria-label="Cause"
        value={filter.cause}
        onChange={({ target }) => onChange({ ...filter, cause: target.value as Filter["cause"] })}
      >
        <option value="">Every cause</option>
        {[...byCause].map(([cause, { length }]) => (
          <option key={cause} value={cause}>
            {causeName(cause)} ({number(length)})
          </option>
        ))}
      </select>
    </div>
  );
}
