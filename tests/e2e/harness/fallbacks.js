// An agent whose usual model has reached its limit, and what its work does then.

import { isDeepStrictEqual } from "node:util";
import { finishes, onlyOn, refuses } from "../../../paperclip/sandbox/model/minds.ts";
import { Model } from "../../../paperclip/sandbox/model/model.ts";
import { CLAUDE_MODELS } from "../../../paperclip/sandbox/programs.ts";

export const { usual: USUAL, spare: SPARE } = CLAUDE_MODELS;
export const LIMITED = onlyOn(USUAL, refuses("usageLimit"));
/** A person's own setting on each issue, which no fallback may lose. */
export const OWN_OVERRIDES = { adapterConfig: { timeoutSec: 86_400 } };

export async function hireAda(company, mind = LIMITED, { program = "Claude Code", env } = {}) {
  const model = await Model.start(mind);
  return company.realAgent("Ada", program, { model, env, adapterConfig: { model: USUAL } });
}

export const assign = (company, agent, title = "Fix the checkout") =>
  company.issue(title, {
    ...{ status: "todo", assigneeAgentId: agent.id },
    assigneeAdapterOverrides: OWN_OVERRIDES,
  });

export const overridesOf = async (company, issue) =>
  (await company.reread(issue)).assigneeAdapterOverrides;

export const sweepUntilPutBack = ({ company, sweepUntil }, issue) =>
  sweepUntil(`${issue.title} has only its own overrides`, async () =>
    isDeepStrictEqual(await overridesOf(company, issue), OWN_OVERRIDES),
  );

/** The models that an agent asked about an issue, in their order, with repeats folded. */
export const modelsAsked = ({ model }, { title }) =>
  model.questions
    .filter(({ prompt }) => prompt.includes(title))
    .map((question) => question.model)
    .filter((name, at, all) => name !== all[at - 1]);

/** Lifts the limit, and waits until Kiki has found that out by itself. */
export async function liftLimit({ company, sweepUntil, watch }, agent, reaper, mind = finishes) {
  agent.model.mind = mind;
  await watch({ ...reaper, stallAfter: "5s" });
  await sweepUntil("Kiki tries the agent's own model", async () =>
    (await company.runs()).some(({ issueId }) => !issueId),
  );
  // With so short a wait, a slow run would pass for a hung one.
  await watch(reaper);
}
