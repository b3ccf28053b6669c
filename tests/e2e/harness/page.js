// Companies that give Kiki's page something to show.

import { newCompany } from "./index.js";

/** It would set `window.ran`, make a link and turn bold if a page took it for markup. */
export const MARKUP = '<img src=x onerror="window.ran=1"> **bold** [link](javascript:ran=1) &amp;';

/** An issue that its agent has left alone for three hours. */
export async function quietIssue(company, title, agent, fields) {
  const issue = await company.stalledIssue(title, agent, fields);
  await company.backdate(issue, "3 hours");
  return issue;
}

/** Two quiet issues of Cleo, who is paused, make one incident. Only a person can end it. */
export async function addIncident(company, title = "Import the catalogue") {
  const cleo = await company.agent("Cleo");
  await company.api("POST", `/agents/${cleo.id}/pause`);
  return [await quietIssue(company, title, cleo), await quietIssue(company, "Resize covers", cleo)];
}

export async function companyIn(t, mode, name) {
  const company = await newCompany(t, name);
  await company.configure({ reaper: { mode } });
  return company;
}
