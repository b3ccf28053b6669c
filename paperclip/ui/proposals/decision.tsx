/** The buttons and forms that decide a proposal. */

import { useEffect, useState } from "react";
import type { Assignee } from "../api/Assignee.ts";
import type { DecideRequest } from "../api/DecideRequest.ts";
import type { Proposal } from "../api/Proposal.ts";
import type { Verdict } from "../api/Verdict.ts";
import type { Ask } from "../data/ask.ts";
import { AskButton, Button, IfMayAct } from "../kit/button.tsx";
import { InlineForm, useInlineForm } from "../kit/inline-form.tsx";

interface Props {
  proposal: Proposal;
  assignees: Assignee[];
  defaultAssignee: Assignee | null;
  /** Told whether a form is open, with what a person may have typed. */
  onTyping: (issueId: string, isTyping: boolean) => void;
}

export function Decision({ proposal, assignees, defaultAssignee, onTyping }: Props) {
  const { issueId, identifier, textVersion, state, mayBeApproved } = proposal;
  const [approval, rejection] = [useInlineForm(), useInlineForm()];
  // The list refreshes itself, so the text can change between reading it and pressing Approve.
  const [read, setRead] = useState(textVersion);
  const isTyping = approval.isOpen || rejection.isOpen;
  useEffect(() => onTyping(issueId, isTyping), [onTyping, issueId, isTyping]);
  const overtaken = state !== "pending" && (
    <p role="alert">
      This was decided while you were typing, so Kiki cannot take your reason. You can copy it into
      a comment on {identifier}.
    </p>
  );

  function toAsk(decision: Verdict, fields = new FormData()): Ask {
    const typed = (name: string) => (fields.get(name) as string | null) ?? "";
    const body: DecideRequest = {
      ...{ issueId, decision, reason: typed("reason"), textVersion: read ?? undefined },
      ...(typed("assignee") && { assigneeAgentId: typed("assignee") }),
    };
    const done = `${decision === "approve" ? "Approved" : "Rejected"} ${identifier}`;
    return { path: "/proposals/decide", body, done };
  }

  return (
    <IfMayAct>
      {state === "pending" && (
        <div className="kiki-actions">
          {read !== textVersion && (
            <Button onClick={() => setRead(textVersion)}>I have read the new text</Button>
          )}
          {read === textVersion && mayBeApproved && (
            <>
              <AskButton look="primary" inactive={isTyping} ask={toAsk("approve")}>
                Approve
              </AskButton>
              <Button {...approval.opener} inactive={rejection.isOpen}>
                Assign…
              </Button>
            </>
          )}
          <Button {...rejection.opener} inactive={approval.isOpen}>
            Reject…
          </Button>
        </div>
      )}
      {approval.isOpen && (
        <InlineForm
          submit="Approve and assign"
          close={approval.close}
          toAsk={(fields) => toAsk("approve", fields)}
        >
          {overtaken}
          <label>
            Assignee
            <select name="assignee" autoFocus>
              <option value="">
                {defaultAssignee ? `As in the settings: ${defaultAssignee.name}` : "Nobody yet"}
              </option>
              {assignees.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          <label>
            Reason (optional). The assignee reads it, and it goes on the issue.
            <input name="reason" autoComplete="off" />
          </label>
        </InlineForm>
      )}
      {rejection.isOpen && (
        <InlineForm
          submit="Reject proposal"
          close={rejection.close}
          toAsk={(fields) => toAsk("reject", fields)}
        >
          {overtaken}
          <label>
            Reason (optional). The PO agent reads it before it proposes again.
            <input name="reason" autoFocus autoComplete="off" />
          </label>
        </InlineForm>
      )}
    </IfMayAct>
  );
}
