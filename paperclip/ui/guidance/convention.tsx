/** One rule or candidate, with where it was said and the board's choices. */

import type { Convention } from "../api/Convention.ts";
import type { ConventionReview } from "../api/ConventionReview.ts";
import type { ReviewAction } from "../api/ReviewAction.ts";
import type { Ask } from "../data/ask.ts";
import { WithNames } from "../data/people.tsx";
import { count } from "../format.ts";
import { Badge } from "../kit/badge.tsx";
import { AskButton, Button, IfMayAct } from "../kit/button.tsx";
import { useInlineForm } from "../kit/inline-form.tsx";
import { Ago } from "../kit/time.tsx";
import { RuleForm } from "./rule-form.tsx";
import { Place, SourceList } from "./sources.tsx";

const DONE: Record<ReviewAction, string> = {
  approve: "Approved the rule",
  edit: "Saved the rule",
  dismiss: "Dismissed the candidate",
  withdraw: "Withdrew the rule",
};

type Review = (action: ReviewAction, fields?: Partial<ConventionReview>) => Ask;

export function ConventionRow({ convention }: { convention: Convention }) {
  const { id, state, text, roles, revision, placeholder } = convention;
  const editor = useInlineForm();
  const review: Review = (action, fields) => ({
    path: "/conventions/review",
    body: { id, action, revision, ...fields } satisfies ConventionReview,
    done: DONE[action],
  });
  return (
    <li className="kiki-row">
      <div>
        <p className="kiki-title" dir="auto">
          {text}
          {convention.suggested && <Badge tone="info">Worded by the editor</Badge>}
        </p>
        <Facts convention={convention} />
        <Warnings convention={convention} />
        <Neighbours convention={convention} review={review} />
      </div>
      <div className="kiki-actions">
        {state !== "approved" && !placeholder && (
          // With the text and roles, so that what is approved is what this person read.
          <AskButton inactive={editor.isOpen} ask={review("approve", { text, roles })}>
            Approve
          </AskButton>
        )}
        <IfMayAct>
          <Button look={placeholder ? "outline" : "quiet"} {...editor.opener}>
            {placeholder ? "Fill in…" : "Edit…"}
          </Button>
        </IfMayAct>
        {state === "candidate" && (
          <AskButton look="quiet" ask={review("dismiss")}>
            Dismiss
          </AskButton>
        )}
        {state === "approved" && (
          <AskButton look="quiet" ask={review("withdraw")}>
            Withdraw
          </AskButton>
        )}
      </div>
      {editor.isOpen && (
        <RuleForm
          rule={convention}
          submit="Save"
          close={editor.close}
          toAsk={(typed, revision) => review("edit", { ...typed, revision })}
        />
      )}
    </li>
  );
}

function Facts({ convention }: { convention: Convention }) {
  const { text, state, sources, context, agentCount, reviewedBy, reviewedAt } = convention;
  const [newest] = sources;
  const saysMore = sources.length > 1 || (newest && newest.text !== text && !context);
  const times = count(convention.count, "time");
  return (
    <>
      {context && (
        <p className="kiki-muted kiki-context">
          <q dir="auto">{context}</q>
        </p>
      )}
      <p className="kiki-facts">
        {newest && (
          <span>
            <Place source={newest} /> <Ago at={newest.at} />
          </span>
        )}
        <span>For {convention.roles.join(", ") || "every role"}</span>
        {reviewedBy && reviewedAt && (
          <span>
            {state === "candidate" ? "Changed" : "Reviewed"} by <WithNames text={reviewedBy} />{" "}
            <Ago at={reviewedAt} />
          </span>
        )}
      </p>
      {saysMore && (
        // A person should read the quotes before approving the editor's words.
        <details open={convention.suggested && state === "candidate"}>
          <summary className="kiki-muted">
            {sources.length > 1 ? `Said ${times}` : "What was said"}
            {agentCount > 1 && `, to ${count(agentCount, "agent")}`}
          </summary>
          <SourceList sources={sources} />
        </details>
      )}
    </>
  );
}

function Warnings({ convention }: { convention: Convention }) {
  const { repeatedSinceApproval, sources, placeholder, state } = convention;
  return (
    <>
      {placeholder && (
        <p className="kiki-aside" data-tone="warning">
          Kiki left something out at {placeholder}. What belongs there?{" "}
          {state === "approved"
            ? "Until it is filled in, agents get the rule as it stands."
            : "The rule can be approved once it is filled in."}
        </p>
      )}
      {repeatedSinceApproval > 0 && (
        <div className="kiki-aside" data-tone="warning">
          <p>
            People repeated this {count(repeatedSinceApproval, "time")} to an agent that already had
            it. Clearer words may help.
          </p>
          <SourceList sources={sources.filter(({ isRepeat }) => isRepeat)} />
        </div>
      )}
    </>
  );
}

function Neighbours({ convention, review }: { convention: Convention; review: Review }) {
  const { text, roles, placeholder, neighbours } = convention;
  return neighbours.map((other) => {
    const words = <q dir="auto">{other.text}</q>;
    const replaces = { id: other.id, revision: other.revision };
    const isRival = other.state === "approved";
    return (
      <div
        key={other.id}
        className="kiki-aside kiki-neighbour"
        data-tone={isRival ? "warning" : "info"}
      >
        <p>
          {isRival
            ? "This may repeat, change or reverse the approved rule"
            : "Another candidate says"}{" "}
          {words}
        </p>
        {isRival && !placeholder && (
          <AskButton
            ask={{
              ...review("approve", { text, roles, replaces }),
              done: "Replaced the rule",
            }}
          >
            Replace it
          </AskButton>
        )}
      </div>
    );
  });
}
