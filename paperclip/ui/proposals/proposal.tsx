/** One proposal: its text, its decision, and what became of it. */

import type { ReactNode } from "react";
import type { DecidedVia } from "../api/DecidedVia.ts";
import type { Proposal } from "../api/Proposal.ts";
import type { ProposalState } from "../api/ProposalState.ts";
import type { WorkStage } from "../api/WorkStage.ts";
import { WithNames } from "../data/people.tsx";
import { number } from "../format.ts";
import { Badge } from "../kit/badge.tsx";
import type { Tone } from "../kit/badge.tsx";
import { IssueLink, SlackLink } from "../kit/links.tsx";
import { Ago } from "../kit/time.tsx";
import { Prose } from "./prose.tsx";

const BADGES: Record<Exclude<ProposalState, "pending"> | WorkStage, [Tone, string]> = {
  approved: ["good", "Approved"],
  rejected: ["bad", "Rejected"],
  moved: ["neutral", "Moved"],
  deleted: ["neutral", "Deleted"],
  "not-started": ["neutral", "Not started"],
  started: ["info", "Started"],
  stuck: ["warning", "Stuck"],
  finished: ["good", "Finished"],
  abandoned: ["neutral", "Abandoned"],
};
const PLACES: Record<DecidedVia, string> = {
  slack: "in Slack",
  page: "on this page",
  paperclip: "in Paperclip",
};

/** `children` are the controls that decide it. */
export function ProposalRow({ proposal, children }: { proposal: Proposal; children?: ReactNode }) {
  const { identifier, title, state, detail, reason, slackUrl, work, textChangedAt } = proposal;
  const isPending = state === "pending";
  if (!identifier) return <li className="kiki-row kiki-muted">{title}</li>;
  // How it was sent on its way matters only until it has started.
  const aside = work?.detail ?? (work && work.stage !== "not-started" ? null : detail);
  return (
    <li className="kiki-row">
      <div>
        <p className="kiki-title">
          <IssueLink issue={proposal} />
          {!isPending && <StateBadge of={state} />}
          {work && <StateBadge of={work.stage} />}
        </p>
        {isPending && textChangedAt && (
          <p className="kiki-aside" data-tone="warning">
            The text was changed <Ago at={textChangedAt} />. Earlier reactions do not count.
          </p>
        )}
        <Text proposal={proposal} />
        {(aside ?? reason) && (
          <div
            className="kiki-aside"
            data-tone={isPending || work?.stage === "stuck" ? "warning" : "neutral"}
          >
            {aside && <p>{aside}</p>}
            {reason && <q dir="auto">{reason}</q>}
          </div>
        )}
        <p className="kiki-facts">
          <span>
            Proposed <Ago at={proposal.proposedAt} />
          </span>
          <Decided proposal={proposal} />
          {work && work.tokens > 0 && <span>At least {number(work.tokens)} tokens</span>}
          {slackUrl && (
            <span>
              <SlackLink url={slackUrl}>Slack thread</SlackLink>
            </span>
          )}
        </p>
      </div>
      {children}
    </li>
  );
}

function StateBadge({ of }: { of: keyof typeof BADGES }) {
  const [tone, label] = BADGES[of];
  return <Badge tone={tone}>{label}</Badge>;
}

function Text({ proposal }: { proposal: Proposal }) {
  const { rationale, paths, pathsUnchecked, isCut, state } = proposal;
  return (
    <>
      <Prose markdown={rationale} />
      {isCut && <p className="kiki-muted">The text goes on in the issue.</p>}
      <p className="kiki-paths">
        {paths.map((file) => (
          <code key={file}>{file}</code>
        ))}
      </p>
      {pathsUnchecked && (
        <p className="kiki-aside" data-tone={state === "pending" ? "warning" : "neutral"}>
          The paths were not checked: the workspace is not on the server.
        </p>
      )}
    </>
  );
}

function Decided({ proposal: { decidedAt, decidedBy, decidedVia } }: { proposal: Proposal }) {
  if (!decidedAt || !decidedVia) return null;
  return (
    <span>
      Decided{" "}
      {decidedBy && (
        <>
          by <WithNames text={decidedBy} />{" "}
        </>
      )}
      {PLACES[decidedVia]} <Ago at={decidedAt} />
    </span>
  );
}
