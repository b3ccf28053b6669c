/** The ordered list of fallbacks: for whom, and with which model or stand-in. */

import type { Agent } from "@paperclipai/shared";
import { useId } from "react";
import type { ReactNode } from "react";
import { RARELY, useCompanyId, useResource } from "../data/resource.ts";
import { sentence } from "../format.ts";
import { Button } from "../kit/button.tsx";
import { ModelList } from "../kit/models.tsx";
import { useDraft } from "./draft.ts";
import { asText, Select, Text } from "./inputs.tsx";
import type { ControlProps } from "./inputs.tsx";

type Key = "agentId" | "model" | "standInId";
type Entry = Partial<Record<Key, unknown>>;

const EVERY_AGENT = { id: "*", name: "Every agent" };

export function FallbacksPicker({ field, value, set, aria }: ControlProps) {
  const entries = Array.isArray(value) ? (value as Entry[]) : [];
  const { data: agents = [] } = useResource<Agent[]>(
    `/api/companies/${useCompanyId()}/agents`,
    RARELY,
  );
  const { isReadOnly } = useDraft();
  if (isReadOnly && entries.length === 0) return <output {...aria}>None</output>;
  return (
    <>
      <ol className="kiki-fallbacks">
        {entries.map((entry, place) => (
          <EntryRow
            key={place}
            {...{ field, entry, place, agents }}
            change={(changed) => set(entries.with(place, changed))}
          >
            {place > 0 && (
              <Button
                look="quiet"
                onClick={() => set(entries.toSpliced(place, 1).toSpliced(place - 1, 0, entry))}
              >
                Try earlier
              </Button>
            )}
            <Button look="quiet" onClick={() => set(entries.toSpliced(place, 1))}>
              Remove
            </Button>
          </EntryRow>
        ))}
      </ol>
      {!isReadOnly && (
        <Button
          id={aria.id}
          aria-label="Add a fallback"
          onClick={() => set([...entries, { agentId: EVERY_AGENT.id }])}
        >
          Add a fallback
        </Button>
      )}
    </>
  );
}

interface RowProps extends Pick<ControlProps, "field"> {
  entry: Entry;
  place: number;
  agents: Agent[];
  change: (entry: Entry) => void;
  children: ReactNode;
}

function EntryRow({ field, entry, place, agents, change, children }: RowProps) {
  const [id, { mistakes, isReadOnly }] = [useId(), useDraft()];
  const mistake = mistakes.find((it) => it.field.startsWith(`${field.key}.${place}.`));
  /** Picking a model takes the stand-in away, and the other way round. */
  const control = (key: Key, instead: Entry = {}): ControlProps => ({
    field,
    value: entry[key],
    set: (value) => change({ ...entry, ...(value === undefined ? {} : instead), [key]: value }),
    aria: {
      id: `${id}-${key}`,
      "aria-describedby": `${id}-remark`,
      "aria-invalid": mistake?.field.endsWith(key) ?? false,
    },
  });
  const adapter = agents.find((agent) => agent.id === entry.agentId)?.adapterType;
  return (
    <li role="group" aria-label={`Fallback ${place + 1}`}>
      <label htmlFor={`${id}-agentId`}>For</label>
      <Select {...control("agentId")} choices={[EVERY_AGENT, ...agents]} none="Choose an agent" />
      <label htmlFor={`${id}-model`}>Model</label>
      <Text {...control("model", { standInId: undefined })} list={`${id}-models`} />
      {adapter && (
        <ModelList id={`${id}-models`} adapter={adapter} typed={asText(entry.model).trim()} />
      )}
      <label htmlFor={`${id}-standInId`}>Or stand-in</label>
      <Select {...control("standInId", { model: undefined })} choices={agents} none="None" />
      <p className="kiki-remark" id={`${id}-remark`} data-tone="bad" aria-live="polite">
        {mistake && sentence(mistake.reason)}
      </p>
      {!isReadOnly && <div className="kiki-actions">{children}</div>}
    </li>
  );
}
