/** One proposal, with its decision or the buttons to make it. */

import { WithNames } from "../data/people.tsx";
import type { Proposal } from "../data/status.ts";
import { Badge } from "../kit/badge.tsx";
import type { Tone } from "../kit/badge.tsx";
import { AskButton, Button } from "../kit/button.tsx";
import { InlineForm, useInlineForm } from "../kit/inline-form.tsx";
import { IssueLink, SlackLink } from "../kit/links.tsx";
import { Ago } from "../kit/time.tsx";

const OUTCOMES: Record<Exclude<Proposal["state"], "pending">, [Tone, string]> = {
  approved: ["good", "Approved"],
  rejected: ["bad", "Rejected"],
  moved: ["neutral", "Moved"],
  deleted: ["neutral", "Deleted"],
};
const PLACES = { slack: "in Slack", page: "on this page", paperclip: "in Paperclip" };

export function ProposalRow({ proposal }: { proposal: Proposal }) {
  const { issueId, identifier, state, detail, reason, slackUrl } = proposal;
  const rejection = useInlineForm();
  const path = "/proposals/decide";
  return (
    <li className="kiki-row">
      <div>
        <p className="kiki-title">
          <IssueLink issue={proposal} />
          {state !== "pending" && <Badge tone={OUTCOMES[state][0]}>{OUTCOMES[state][1]}</Badge>}
        </p>
        <p className="kiki-prose" dir="auto">
          {proposal.rationale}
        </p>
        <p className="kiki-paths">
          {proposal.paths.map((file) => (
            <code key={file}>{file}</code>
          ))}
        </p>
        {(detail ?? reason) && (
          <div className="kiki-aside" data-tone={state === "pending" ? "warning" : "neutral"}>
            <p>{detail}</p>
            {reason && <q dir="auto">{reason}</q>}
          </div>
        )}
        <p className="kiki-facts">
          <span>
            Proposed <Ago at={proposal.proposedAt} />
          </span>
          <Decided proposal={proposal} />
          {slackUrl && (
            <span>
              <SlackLink url={slackUrl}>Slack thread</SlackLink>
            </span>
          )}
        </p>
      </div>
      {state === "pending" && (
        <div className="kiki-actions">
          <AskButton
            look="primary"
            inactive={rejection.isOpen}
            ask={{ path, body: { issueId, decision: "approve" }, done: `Approved ${identifier}` }}
          >
            Approve
          </AskButton>
          <Button {...rejection.opener}>Reject…</Button>
        </div>
      )}
      {state === "pending" && rejection.isOpen && (
        <InlineForm
          submit="Reject proposal"
          close={rejection.close}
          toAsk={(fields) => ({
            path,
            body: { issueId, decision: "reject", reason: fields.get("reason") },
            done: `Rejected ${identifier}`,
          })}
        >
          <label>
            Reason (optional). The PO agent reads it before it proposes again.
            <input name="reason" autoFocus autoComplete="off" />
          </label>
        </InlineForm>
      )}
    </li>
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
