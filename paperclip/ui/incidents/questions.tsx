/** What a remedy needs to know from the person. Nothing is chosen for them. */

import type { Agent } from "@paperclipai/shared";
import { useId, useState } from "react";
import type { ReactNode } from "react";
import type { Incident } from "../api/Incident.ts";
import type { RemedyOffer } from "../api/RemedyOffer.ts";
import type { RunOutcome } from "../api/RunOutcome.ts";
import { SELDOM, useCompanyId, useResource } from "../data/resource.ts";
import { Await } from "../kit/layout.tsx";
import { ModelList } from "../kit/models.tsx";

const OUTCOMES: Record<RunOutcome, string> = {
  not_performed: "It changed nothing",
  mixed: "It did part of the work",
  completed: "It did all of the work",
};

export const hasQuestions = ({ needsText, needsAgent, needsSpare, confirm }: RemedyOffer) =>
  [needsText, needsAgent, needsSpare, confirm].some(Boolean);

export function Questions({ incident, offer }: { incident: Incident; offer: RemedyOffer }) {
  const { needsText, needsAgent, needsSpare, confirm } = offer;
  return (
    <>
      {needsText && (
        <label>
          <span>
            Your answer to <bdi>{incident.agentName}</bdi>
          </span>
          <textarea name="text" rows={3} dir="auto" required autoFocus />
        </label>
      )}
      {(needsAgent ?? needsSpare) && (
        <WithAgents>
          {(agents) =>
            needsSpare ? (
              <SpareChoice incident={incident} agents={agents} />
            ) : (
              <AgentChoice label="New assignee" incident={incident} agents={agents} />
            )
          }
        </WithAgents>
      )}
      {confirm && (
        // What the person said of one run is not said of the next.
        <fieldset key={incident.situation}>
          <legend>{confirm}</legend>
          {Object.entries(OUTCOMES).map(([outcome, words], index) => (
            <label key={outcome}>
              <input
                type="radio"
                name="runOutcome"
                value={outcome}
                required
                autoFocus={index === 0 && !needsText && !needsAgent && !needsSpare}
              />
              {words}
            </label>
          ))}
        </fieldset>
      )}
    </>
  );
}

function WithAgents({ children }: { children: (agents: Agent[]) => ReactNode }) {
  const agents = useResource<Agent[]>(`/api/companies/${useCompanyId()}/agents`, SELDOM);
  return <Await loaded={agents}>{children}</Await>;
}

interface ChoiceProps {
  incident: Incident;
  agents: Agent[];
}

function AgentChoice({ label, incident, agents }: ChoiceProps & { label: string }) {
  return (
    <label>
      {label}
      <select name="agentId" required autoFocus defaultValue="">
        <option value="" disabled>
          Choose an agent
        </option>
        {agents
          .filter(({ id }) => id !== incident.agentId)
          .map(({ id, name, status }) => (
            <option key={id} value={id}>
              {name} ({status.replaceAll("_", " ")})
            </option>
          ))}
      </select>
    </label>
  );
}

function SpareChoice({ incident, agents }: ChoiceProps) {
  const [list, mayBeAModel] = [useId(), incident.failure !== "login"];
  const [isModel, setModel] = useState(mayBeAModel);
  const adapter = agents.find(({ id }) => id === incident.agentId)?.adapterType;
  return (
    <>
      {mayBeAModel && (
        <fieldset>
          <legend>Until the failure is over, carry on with</legend>
          <label>
            <input type="radio" checked={isModel} onChange={() => setModel(true)} />
            Another model
          </label>
          <label>
            <input type="radio" checked={!isModel} onChange={() => setModel(false)} />A stand-in
          </label>
        </fieldset>
      )}
      {isModel ? (
        <label>
          Model
          <input name="text" list={list} required autoFocus autoComplete="off" spellCheck={false} />
          {adapter && <ModelList id={list} adapter={adapter} />}
        </label>
      ) : (
        <AgentChoice label="Stand-in" incident={incident} agents={agents} />
      )}
    </>
  );
}
