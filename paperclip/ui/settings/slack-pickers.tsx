/** The controls that offer Slack's channels and people. Until Slack has listed them, they take text. */

import { createContext, use, useEffect, useState } from "react";
import type { ReactNode } from "react";
import type { SlackChoice } from "../api/SlackChoice.ts";
import type { SlackChoices } from "../api/SlackChoices.ts";
import { KIKI_ROUTES, request } from "../data/request.ts";
import { useCompanyId } from "../data/resource.ts";
import type { Loaded } from "../data/resource.ts";
import { useDraft } from "./draft.ts";
import { asText, Options, Select, Text } from "./inputs.tsx";
import type { Choice, ControlProps } from "./inputs.tsx";
import { isSecretRef, valueAt } from "./values.ts";

type List = Loaded<SlackChoice[]> & { reload?: () => void };

const Workspace = createContext<{ channels: List; people: List }>({ channels: {}, people: {} });

/** Slack limits these calls, so each list is read again only on request or by another way. */
export function WorkspaceProvider({ children }: { children: ReactNode }) {
  const { saved, isReadOnly } = useDraft();
  const isConnected = !isReadOnly && isSecretRef(valueAt(saved, "slack.botToken"));
  const way = ["botToken", "apiUrl", "proxyUrl", "proxyLogin", "caCertificates"];
  const access = isConnected ? JSON.stringify(way.map((it) => valueAt(saved, `slack.${it}`))) : "";
  const workspace = { channels: useList("channels", access), people: useList("people", access) };
  return <Workspace value={workspace}>{children}</Workspace>;
}

function useList(kind: "channels" | "people", access: string): List {
  const companyId = useCompanyId();
  const [list, setList] = useState<List & { access?: string }>({});
  const [reloads, setReloads] = useState(0);
  useEffect(() => {
    if (access === "") return;
    let isLatest = true;
    const show = (loaded: List) => isLatest && setList({ ...loaded, access });
    request<SlackChoices>(`${KIKI_ROUTES}/slack/${kind}`, { companyId }).then(
      ({ items }) => show({ data: items }),
      (error: unknown) => show({ error: (error as Error).message }),
    );
    return () => {
      isLatest = false;
    };
  }, [kind, companyId, access, reloads]);
  return list.access === access ? { ...list, reload: () => setReloads(reloads + 1) } : {};
}

const ANYONE = { id: "*", name: "Any full member" };

const entriesOf = (value: unknown) => [...new Set(asText(value).match(/[^\s,]+/g))];

const asChannel = ({ id, name, needsInvite }: SlackChoice) => ({
  id,
  name: needsInvite ? `#${name} (invite Kiki first)` : `#${name}`,
});

export function ChannelPicker(props: ControlProps) {
  const list = use(Workspace).channels;
  return (
    <FromSlack {...props} list={list} example="#channel">
      {(channels) => <Select {...props} choices={channels.map(asChannel)} none="None" />}
    </FromSlack>
  );
}

export function ChannelsPicker(props: ControlProps) {
  const list = use(Workspace).channels;
  return (
    <FromSlack {...props} list={list} example="#one, #another">
      {(channels) => <Several {...props} choices={channels.map(asChannel)} add="Add a channel" />}
    </FromSlack>
  );
}

export function PeoplePicker(props: ControlProps) {
  const list = use(Workspace).people;
  return (
    <FromSlack {...props} list={list} example="User ids, or * for any full member">
      {(people) => <Several {...props} choices={[ANYONE, ...people]} add="Add a person" />}
    </FromSlack>
  );
}

interface FromSlackProps extends ControlProps {
  list: List;
  example: string;
  children: (items: SlackChoice[]) => ReactNode;
}

function FromSlack({ list: { data, error, reload }, example, children, ...props }: FromSlackProps) {
  const { isReadOnly, slackNames } = useDraft();
  const typed = entriesOf(props.value);
  const known = new Map([...Object.entries(slackNames), [ANYONE.id, ANYONE.name]]);
  const names = typed.map((id) => known.get(id) ?? id).join(", ");
  if (isReadOnly) return <output {...props.aria}>{names || "None"}</output>;
  return (
    <>
      {data ? children(data) : <Text {...props} field={{ ...props.field, default: example }} />}
      {!data && typed.some((id) => known.has(id)) && <bdi className="kiki-muted">{names}</bdi>}
      {reload && (
        <p className="kiki-muted">
          {error !== undefined && `There is no list to pick from. ${error} `}
          <button type="button" className="kiki-link" onClick={reload}>
            Reload the list
          </button>
        </p>
      )}
    </>
  );
}

function Several(props: ControlProps & { choices: Choice[]; add: string }) {
  const { choices, add, set, aria } = props;
  const [chosen, { slackNames }] = [entriesOf(props.value), useDraft()];
  const nameOf = (id: string) =>
    choices.find((choice) => choice.id === id)?.name ??
    (Object.hasOwn(slackNames, id) ? slackNames[id] : id);
  return (
    <>
      {chosen.length > 0 && (
        <ul className="kiki-chips">
          {chosen.map((id) => (
            <li key={id}>
              <bdi>{nameOf(id)}</bdi>
              <button
                type="button"
                aria-label={`Remove ${nameOf(id)}`}
                onClick={() => set(chosen.filter((other) => other !== id))}
              >
                ×
              </button>
            </li>
          ))}
        </ul>
      )}
      <select {...aria} value="" onChange={(it) => set([...chosen, it.target.value])}>
        <option value="">{add}</option>
        <Options choices={choices.filter(({ id }) => !chosen.includes(id))} />
      </select>
    </>
  );
}
