/** What Kiki did, newest first, and what it would have done while it only observed. */

import { WithNames } from "../data/people.tsx";
import type { JournalEntry } from "../api/JournalEntry.ts";
import { Badge } from "../kit/badge.tsx";
import { IssueLink } from "../kit/links.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Ago } from "../kit/time.tsx";

export function Journal({ entries, oneIssue }: { entries: JournalEntry[]; oneIssue?: boolean }) {
  return (
    <PagedList items={[...entries.entries()]} pageSize={10}>
      {([index, entry]) => (
        <li key={index} className="kiki-entry">
          {!oneIssue && entry.issueId && <IssueLink issue={entry} />}
          <p>
            <WithNames text={entry.text} />{" "}
            {entry.observed && <Badge tone="neutral">Observed, not done</Badge>}
          </p>
          <Ago at={entry.at} />
        </li>
      )}
    </PagedList>
  );
}
