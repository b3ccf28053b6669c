/** One convention, with the message that it came from and the board's choices. */

import type { Ask } from "../data/ask.ts";
import { WithNames } from "../data/people.tsx";
import type { Convention } from "../data/profile.ts";
import { AskButton, Button } from "../kit/button.tsx";
import { InlineForm, useInlineForm } from "../kit/inline-form.tsx";
import { SlackLink } from "../kit/links.tsx";
import { Ago } from "../kit/time.tsx";

const DONE = {
  approve: "Approved the convention",
  edit: "Saved the convention",
  dismiss: "Dismissed the convention",
  withdraw: "Withdrew the convention",
};

interface Props {
  convention: Convention;
  /** The roles that it can be limited to. */
  roles: string[];
}

export function ConventionRow({ convention, roles }: Props) {
  const { id, state, text, original, count, reviewedBy, reviewedAt } = convention;
  const editor = useInlineForm();
  const review = (action: keyof typeof DONE, fields?: object): Ask => ({
    path: "/conventions/review",
    body: { id, action, ...fields },
    done: DONE[action],
  });
  return (
    <li className="kiki-row">
      <div>
        <p className="kiki-title" dir="auto">
          {text}
        </p>
        {text !== original && (
          <p className="kiki-muted">
            Said as <q dir="auto">{original}</q>
          </p>
        )}
        <p className="kiki-facts">
          <span>
            <SlackLink url={convention.link}>
              #<bdi>{convention.channelName}</bdi>
            </SlackLink>
          </span>
          <span>
            Said {count !== null && count > 1 && `in ${count} messages, last `}
            <Ago at={convention.saidAt} />
          </span>
          <span>For {convention.roles.join(", ") || "every role"}</span>
          {reviewedBy && reviewedAt && (
            <span>
              Reviewed by <WithNames text={reviewedBy} /> <Ago at={reviewedAt} />
            </span>
          )}
        </p>
      </div>
      <div className="kiki-actions">
        {state !== "approved" && (
          // With the text, so that what is approved is what this person read.
          <AskButton inactive={editor.isOpen} ask={review("approve", { text })}>
            Approve
          </AskButton>
        )}
        <Button look="quiet" {...editor.opener}>
          Edit…
        </Button>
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
        <InlineForm
          submit="Save"
          close={editor.close}
          toAsk={(fields) =>
            review("edit", { text: fields.get("text"), roles: fields.getAll("role") })
          }
        >
          <label>
            What agents are told
            <textarea name="text" defaultValue={text} rows={2} dir="auto" autoFocus />
          </label>
          <fieldset>
            <legend>Only for these roles. With none ticked, it is for every role.</legend>
            {roles.map((role) => (
              <label key={role}>
                <input
                  type="checkbox"
                  name="role"
                  value={role}
                  defaultChecked={convention.roles.includes(role)}
                />
                {role}
              </label>
            ))}
          </fieldset>
        </InlineForm>
      )}
    </li>
  );
}
