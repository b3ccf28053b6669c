/** What a remedy needs to know from the person. Nothing is chosen for them. */

import type { Agent } from "@paperclipai/shared";
import type { Incident } from "../api/Incident.ts";
import type { RemedyOffer } from "../api/RemedyOffer.ts";
import type { RunOutcome } from "../api/RunOutcome.ts";
import { SELDOM, useCompanyId, useResource } from "../data/resource.ts";
import { Await } from "../kit/layout.tsx";

const OUTCOMES: Record<RunOutcome, string> = {
  not_performed: "It changed nothing",
  mixed: "It did part of the work",
  completed: "It did all of the work",
};

export const hasQuestions = ({ needsText, needsAgent, confirm }: RemedyOffer) =>
  [needsText, needsAgent, confirm].some(Boolean);

export function Questions({ incident, offer }: { incident: Incident; offer: RemedyOffer }) {
  const { needsText, needsAgent, confirm } = offer;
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
      {needsAgent && <AgentChoice except={incident.agentId} />}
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
                autoFocus={index === 0 && !needsText && !needsAgent}
              />
              {words}
            </label>
          ))}
        </fieldset>
      )}
    </>
  );
}

function AgentChoice({ except }: { except: string }) {
  const agents = useResource<Agent[]>(`/api/companies/${useCompanyId()}/agents`, SELDOM);
  return (
    <Await loaded={agents}>
      {(all) => (
        <label>
          New assignee
          <select name="agentId" required autoFocus defaultValue="">
            <option value="" disabled>
              Choose an agent
            </option>
            {all
              .filter(({ id }) => id !== except)
              .map(({ id, name, status }) => (
                <option key={id} value={id}>
                  {name} ({status.replaceAll("_", " ")})
                </option>
              ))}
          </select>
        </label>
      )}
    </Await>
  );
}
