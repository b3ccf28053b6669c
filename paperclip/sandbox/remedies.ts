/** Pressing a remedy without a browser. */

import type { Incident } from "../ui/api/Incident.ts";
import type { Mending } from "../ui/api/Mending.ts";
import type { MendRequest } from "../ui/api/MendRequest.ts";
import type { Page } from "../ui/api/Page.ts";
import type { RestCall } from "../ui/api/RestCall.ts";
import type { RestResult } from "../ui/api/RestResult.ts";
import { ApiError } from "./api.ts";
import type { Company } from "./company.ts";

export async function incidentsOf(company: Company): Promise<Incident[]> {
  return (await company.route<Page<Incident>>("GET", "/incidents", { limit: 200 })).items;
}

/** Presses the first remedy unless `more` names one, and makes the calls that the page would. */
export async function press(company: Company, incident: Incident, more: Partial<MendRequest> = {}) {
  const { id: incidentId, situation, remedies } = incident;
  const request = { incidentId, situation, remedy: remedies[0]?.id, ...more };
  let { mend, calls } = await company.route<Mending>("POST", "/incidents/mend", request);
  while (calls.length > 0) {
    const report = { incidentId, results: await make(company, calls) };
    ({ mend, calls } = await company.route<Mending>("POST", "/incidents/mend/page", report));
  }
  return mend;
}

async function make({ api }: Company, calls: RestCall[]): Promise<RestResult[]> {
  const results: RestResult[] = [];
  try {
    for (const { method, path, body } of calls) {
      results.push({ status: 200, body: await api(method, path.replace(/^\/api/, ""), body) });
    }
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    results.push({ status: error.status, body: error.body });
  }
  return results;
}
