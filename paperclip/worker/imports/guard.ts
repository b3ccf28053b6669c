/** Takes from a request's imports what it may not do. */

import type { Imports } from "../bridge/bridge.ts";
import { HostFailure, refused } from "../errors.ts";
import type { importsFor } from "./index.ts";

type All = ReturnType<typeof importsFor>;
type Names = { [From in keyof All]?: (keyof All[From])[] };

/** The imports that change nothing and never wait for Slack. Any other counts as a write. */
const READS: Names = {
  agents: ["all", "spendingWithoutIssue", "runsOnServer"],
  comments: ["byPeople", "latest", "withIds", "exchanges"],
  context: ["companyId", "company", "hasLogins", "now", "settings", "zoneSpans", "log"],
  instructions: ["locate", "read"],
  people: ["mayAssign"],
  projects: ["all", "workspace", "realPaths"],
  proposing: ["followedIssues", "analysisIssues", "subIssues", "commentsBy"],
  slack: ["fingerprint", "listen"],
  state: ["read"],
  tracker: [
    ...(["openIssues", "issues", "visible", "agentComments", "readHistory"] as const),
    ...(["runs", "filedIssues", "brakes", "concealed", "readAhead"] as const),
  ],
  webhook: ["fingerprint", "progressOf"],
};

/** The writes that only say what has been done. */
const RECORDS: Names = { state: ["write"], tracker: ["logActivity"] };

/** For a GET, which runs beside the company's other hooks. */
export function onlyReading(imports: All): Imports {
  return guarded(imports, [READS], () => {
    throw refused("A GET request changes nothing");
  });
}

/** For a request whose caller gives up at `deadline`: after it, it can only record what it did. */
export function actingUntil(deadline: number, imports: All): Imports {
  return guarded(imports, [READS, RECORDS], () => {
    if (performance.now() < deadline) return;
    throw new HostFailure({ tag: "unavailable", val: "The request ran out of time" });
  });
}

function guarded(imports: Imports, exempt: Names[], check: () => void): Imports {
  const isExempt = (from: string, name: string) =>
    exempt.some((names: Partial<Record<string, string[]>>) => names[from]?.includes(name));
  return Object.fromEntries(
    Object.entries(imports).map(([from, functions = {}]) => {
      const entries = Object.entries(functions).map(([name, serve]) => {
        const checked = (...args: never[]) => {
          check();
          return serve?.(...args);
        };
        return [name, isExempt(from, name) ? serve : checked] as const;
      });
      return [from, Object.fromEntries(entries)];
    }),
  );
}
