/** One convention, with where it was said and the board's choices. */

import type { Convention } from "../api/Convention.ts";
import type { ConventionReview } from "../api/ConventionReview.ts";
import type { Profile } from "../api/Profile.ts";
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
  approve: "Approved the convention",
  edit: "Saved the convention",
  dismiss: "Dismissed the convention",
  withdraw: "Withdrew the convention",
};

interface Props {
  convention: Convention;
  profile: Profile;
}

export function ConventionRow({ convention, profile }: Props) {
  const { id, state, text, roles, revision } = convention;
  const editor = useInlineForm();
  const review = (action: ReviewAction, fields?: Partial<ConventionReview>): Ask => ({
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
        <Warnings convention={convention} profile={profile} />
      </div>
      <div className="kiki-actions">
        {state !== "approved" && (
          // With the text and roles, so that what is approved is what this person read.
          <AskButton inactive={editor.isOpen} ask={review("approve", { text, roles })}>
            Approve
          </AskButton>
        )}
        <IfMayAct>
          <Button look="quiet" {...editor.opener}>
            Edit…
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
          convention={convention}
          roles={profile.roles}
          submit="Save"
          close={editor.close}
          toAsk={(typed, revision) => review("edit", { ...typed, revision })}
        />
      )}
    </li>
  );
}

function Facts({ convention }: { convention: Convention }) {
  const { text, state, sources, agentCount, reviewedBy, reviewedAt } = convention;
  const [newest] = sources;
  const saysMore = sources.length > 1 || (newest && newest.text !== text);
  const times = count(convention.count, "time");
  return (
    <>
      <p className="kiki-facts">
        {newest && (
          <span>
            <Place source={newest} /> <Ago at={newest.at} />
          </span>
        )}
        <span>For {convention.roles.join(", ") || "every role"}</span>
        {reviewedBy && reviewedAt && (
          <span>
            Reviewed by <WithNames text={reviewedBy} /> <Ago at={reviewedAt} />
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

function Warnings({ convention, profile }: Props) {
  const { repeatedSinceApproval, sources, similarTo } = convention;
  const alike = profile.conventions.filter(({ id }) => similarTo.includes(id));
  return (
    <>
      {repeatedSinceApproval > 0 && (
        <div className="kiki-aside" data-tone="warning">
          <p>
            People repeated this {count(repeatedSinceApproval, "time")} to an agent that already had
            it. Clearer words may help.
          </p>
          <SourceList sources={sources.filter(({ isRepeat }) => isRepeat)} />
        </div>
      )}
      {alike.map(({ id, text }) => (
        <p key={id} className="kiki-aside" data-tone="info">
          Nearly the same as <q dir="auto">{text}</q>, which is approved too. Check that they agree.
        </p>
      ))}
    </>
  );
}
