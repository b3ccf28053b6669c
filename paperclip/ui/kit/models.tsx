/** The models that Paperclip knows for an adapter. A provider may have more. */

import { RARELY, useCompanyId, useResource } from "../data/resource.ts";

/** Suggestions for a text field, and a remark if what is `typed` there is none of them. */
export function ModelList(props: { id: string; adapter: string; typed?: string }) {
  const { id, adapter, typed } = props;
  const path = `/api/companies/${useCompanyId()}/adapters/${adapter}/models`;
  const { data: models = [] } = useResource<{ id: string; label: string }[]>(path, RARELY);
  const isUnlisted = typed && models.length > 0 && models.every((model) => model.id !== typed);
  return (
    <>
      <datalist id={id}>
        {models.map((model) => (
          <option key={model.id} value={model.id} label={model.label} />
        ))}
      </datalist>
      {isUnlisted && (
        <p className="kiki-remark" data-tone="warning">
          Paperclip does not list this model for that agent. Check its spelling.
        </p>
      )}
    </>
  );
}
