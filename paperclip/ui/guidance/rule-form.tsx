/** A rule's text and roles, for editing one and for writing one. */

import { useState } from "react";
import type { Convention } from "../api/Convention.ts";
import type { NewConvention } from "../api/NewConvention.ts";
import type { Ask } from "../data/ask.ts";
import { InlineForm } from "../kit/inline-form.tsx";

interface Props {
  /** None for a new rule. */
  convention?: Convention;
  /** The roles that it can be limited to. */
  roles: string[];
  submit: string;
  /** `revision` is that of the convention when the form was opened. */
  toAsk: (typed: NewConvention, revision?: number) => Ask;
  close: () => void;
}

export function RuleForm({ convention, roles, submit, toAsk, close }: Props) {
  const [opened, setOpened] = useState(convention);
  const typed = (fields: FormData) => ({
    text: fields.get("text") as string,
    roles: fields.getAll("role") as string[],
  });
  return (
    <InlineForm
      submit={submit}
      close={close}
      toAsk={(fields) => toAsk(typed(fields), opened?.revision)}
    >
      {opened?.revision !== convention?.revision && (
        <label>
          <span role="alert">
            Someone changed this convention while you were editing. Their version is above.
          </span>
          <span>
            <input type="checkbox" onChange={() => setOpened(convention)} /> Replace it with mine
          </span>
        </label>
      )}
      <label>
        What agents are told
        <textarea name="text" defaultValue={opened?.text} rows={2} dir="auto" autoFocus />
      </label>
      <fieldset>
        <legend>Only for these roles. With none ticked, it is for every role.</legend>
        {roles.map((role) => (
          <label key={role}>
            <input
              type="checkbox"
              name="role"
              value={role}
              defaultChecked={opened?.roles.includes(role)}
            />
            {role}
          </label>
        ))}
      </fieldset>
    </InlineForm>
  );
}
