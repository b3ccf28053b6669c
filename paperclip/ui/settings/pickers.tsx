/** The controls that offer what Paperclip has: agents, projects and secrets. */

import { RARELY, useCompanyId, useResource } from "../data/resource.ts";
import { Button } from "../kit/button.tsx";
import { useDraft } from "./draft.ts";
import { asText, Options, Select } from "./inputs.tsx";
import type { Choice, ControlProps } from "./inputs.tsx";
import { isSecretRef, valueAt } from "./values.ts";

function useChoices(kind: "agents" | "projects?includeArchived=true" | "secrets") {
  const { data } = useResource<(Choice & { archivedAt?: string | null })[]>(
    `/api/companies/${useCompanyId()}/${kind}`,
    RARELY,
  );
  return data?.toSorted((one, other) => one.name.localeCompare(other.name));
}

export function AgentPicker(props: ControlProps) {
  return <Select {...props} choices={useChoices("agents") ?? []} none="None" />;
}

export function ProjectPicker(props: ControlProps) {
  const choices = (useChoices("projects?includeArchived=true") ?? [])
    .filter(({ id, archivedAt }) => !archivedAt || id === props.value)
    .map(({ id, name, archivedAt }) => ({ id, name: archivedAt ? `${name} (archived)` : name }));
  return <Select {...props} choices={choices} none="None" />;
}

/** Takes a pasted value or one of the company's secrets. It never shows a saved value. */
export function SecretPicker(props: ControlProps) {
  const { field, value, set, aria } = props;
  const [secrets, { saved, isReadOnly }] = [useChoices("secrets"), useDraft()];
  const pick = (secretId: unknown) => set({ type: "secret_ref", secretId });
  const clear = !isReadOnly && (
    <Button aria-label={`Clear ${field.label}`} onClick={() => set(undefined)}>
      Clear
    </Button>
  );
  if (isSecretRef(value)) {
    const isListed = secrets?.some(({ id }) => id === value.secretId);
    const unlisted = { id: value.secretId, name: secrets ? "A deleted secret" : "A secret" };
    const choices = [...(isListed ? [] : [unlisted]), ...(secrets ?? [])];
    return (
      <div className="kiki-together">
        <Select {...props} value={value.secretId} set={pick} choices={choices} />
        {clear}
      </div>
    );
  }
  if (asText(value) !== "" && value === valueAt(saved, field.key)) {
    return (
      <div className="kiki-together">
        <input {...aria} readOnly value="Saved as plain text" />
        {clear}
      </div>
    );
  }
  return (
    <div className="kiki-together">
      <input
        {...aria}
        type="password"
        autoComplete="new-password"
        placeholder={isReadOnly ? "Not set" : "Paste it here"}
        value={asText(value)}
        onChange={(it) => set(it.target.value || undefined)}
      />
      {!isReadOnly && secrets && secrets.length > 0 && (
        <select
          aria-label={`Pick a secret for ${field.label}`}
          value=""
          onChange={(it) => pick(it.target.value)}
        >
          <option value="">or pick a secret</option>
          <Options choices={secrets} />
        </select>
      )}
    </div>
  );
}
