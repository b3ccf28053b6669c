import { RARELY, useCompanyId, useResource } from "../data/resource.ts";

/** The models that Paperclip knows for an adapter, as suggestions for a text field. */
export function ModelList({ id, adapter }: { id: string; adapter: string }) {
  const path = `/api/companies/${useCompanyId()}/adapters/${adapter}/models`;
  const { data: models = [] } = useResource<{ id: string; label: string }[]>(path, RARELY);
  return (
    <datalist id={id}>
      {models.map((model) => (
        <option key={model.id} value={model.id} label={model.label} />
      ))}
    </datalist>
  );
}
