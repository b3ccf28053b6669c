/** A rule's text and roles, for editing one and for writing one. */

import { useState } from "react";
import type { Convention } from "../api/Convention.ts";
import type { NewConvention } from "../api/NewConvention.ts";
import type { Ask } from "../data/ask.ts";
import { InlineForm } from "../kit/inline-form.tsx";
import { useOverview } from "./overview.ts";

interface Props {
  /** None for a new rule. */
  rule?: Pick<Convention, "text" | "roles"> & { revision?: number };
  submit: string;
  /** `revision` is that of the convention when the form was opened. */
  toAsk: (typed: NewConvention, revision?: number) => Ask;
  close: () => void;
}

function caution(answer: unknown) {
  const { state, neighbours } = answer as Convention;
  const rival = neighbours.find((other) => state === "approved" && other.state === "approved");
  return (
    rival &&
    `It may repeat or reverse the approved rule “${rival.text}”. Agents get both until you replace one under Guidance.`
  );
}

export function RuleForm({ rule, submit, toAsk, close }: Props) {
  const [opened, setOpened] = useState(rule);
  const [isSaved, setSaved] = useState(false);
  const finish = () => setSaved(true);
  // Until all roles are known, a form that is sent must still keep its own.
  const roles = useOverview().data?.roles ?? rule?.roles ?? [];
  const typed = (fields: FormData) => ({
    text: fields.get("text") as string,
    roles: fields.getAll("role") as string[],
  });
  return (
    <InlineForm
      submit={submit}
      close={close}
      toAsk={(fields) => ({ ...toAsk(typed(fields), opened?.revision), caution, finish })}
    >
      {opened?.revision !== rule?.revision && !isSaved && (
        <label>
          <span role="alert">
            Someone changed this rule while you were editing. Their version is above.
          </span>
          <span>
            <input type="checkbox" onChange={() => setOpened(rule)} /> Replace it with mine
          </span>
        </label>
      )}
      <label>
        What agents are told
        <textarea name="text" defaultValue={opened?.text} rows={3} dir="auto" autoFocus />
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
