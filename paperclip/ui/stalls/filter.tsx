/** Narrows the lists by words and by cause. The component does the matching. */

import { Spinner } from "@paperclipai/plugin-sdk/ui";
import { useEffect, useRef, useState } from "react";
import type { Summary } from "../api/Summary.ts";
import { useAddress } from "../data/address.ts";
import { number } from "../format.ts";
import { causeName, isCause } from "./causes.tsx";

const TYPING_PAUSE_MS = 250;
const LONGEST_SEARCH = 200;

/** As the routes take it. Either part may be empty. */
export function useFilter() {
  const address = useAddress();
  const cause = address.get("cause");
  return { q: address.get("q").slice(0, LONGEST_SEARCH), cause: isCause(cause) ? cause : "" };
}

export function FilterBar({ summary, isLoading }: { summary: Summary; isLoading: boolean }) {
  const [{ cause, q }, address] = [useFilter(), useAddress()];
  const { listedByCause } = summary;
  // The chosen cause stays on offer after its last stall has gone.
  const causes = Object.keys({ ...listedByCause, [cause]: 0 }).filter(isCause);
  return (
    <div className="kiki-filter" role="search">
      <SearchBox />
      <select
        aria-label="Cause"
        value={cause}
        onChange={({ target }) => address.change({ cause: target.value })}
      >
        <option value="">Every cause</option>
        {causes.map((each) => (
          <option key={each} value={each}>
            {causeName(each)}
            {/* The counts know nothing of the search. */}
            {q === "" && ` (${number(listedByCause[each] ?? 0)})`}
          </option>
        ))}
      </select>
      {isLoading && <Spinner label="Filtering" />}
    </div>
  );
}

/** The address follows the box after a pause in typing, and the box follows Back and Forward. */
function SearchBox() {
  const [{ q }, address] = [useFilter(), useAddress()];
  const [typed, setTyped] = useState(q);
  const sent = useRef(q);
  useEffect(() => {
    if (q !== sent.current) setTyped((sent.current = q));
  }, [q]);
  useEffect(() => {
    if (typed === sent.current) return;
    const timer = setTimeout(() => address.change({ q: (sent.current = typed) }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });
  return (
    <input
      type="search"
      aria-label="Search stalls"
      placeholder="Search by issue or agent"
      maxLength={LONGEST_SEARCH}
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
}
