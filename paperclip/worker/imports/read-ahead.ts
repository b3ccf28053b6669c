/** Runs a sweep's large reads side by side. The component can only ask for one at a time. */

import type { Agents, Served, Tracker } from "../wit.ts";

export function withReadAhead(
  agents: Served<typeof Agents>,
  tracker: Served<Omit<typeof Tracker, "readAhead">>,
): { agents: Served<typeof Agents>; tracker: Served<typeof Tracker> } {
  const issues = early(tracker.openIssues);
  const brakes = early(tracker.brakes);
  const all = early(agents.all);
  const spending = early(agents.spendingWithoutIssue);
  return {
    agents: { ...agents, all: all.take, spendingWithoutIssue: spending.take },
    tracker: {
      ...tracker,
      openIssues: issues.take,
      brakes: brakes.take,
      readAhead(runsSince) {
        issues.begin(runsSince);
        all.begin();
        brakes.begin();
        spending.begin(runsSince);
      },
    },
  };
}

/** The first `take` after `begin` gets that answer, or its failure. Any other asks afresh. */
function early<Args extends unknown[], Value>(read: (...args: Args) => Value | Promise<Value>) {
  let begun: Promise<Value> | undefined;
  return {
    begin: (...args: Args) => {
      begun = Promise.resolve(read(...args));
      // The hook may end before it asks.
      begun.catch(() => undefined);
    },
    take: (...args: Args) => {
      const answer = begun ?? read(...args);
      begun = undefined;
      return answer;
    },
  };
}
