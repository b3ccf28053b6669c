/** Makes the REST calls that the component names, as the person at the screen, and reports back. */

import type { Mend } from "../api/Mend.ts";
import type { Mending } from "../api/Mending.ts";
import type { PageReport } from "../api/PageReport.ts";
import type { RestCall } from "../api/RestCall.ts";
import type { RestResult } from "../api/RestResult.ts";
import { fetchInSession } from "../data/request.ts";

/** Each report may be answered with further calls. Resolves to the fix as it then stands. */
export async function carryOut(
  started: Mending,
  report: (made: PageReport) => Promise<Mending>,
): Promise<Mend> {
  let { mend, calls, step } = started;
  while (calls.length > 0) {
    const results = await makeUntilOneFails(calls);
    ({ mend, calls, step } = await report({ incidentId: mend.incidentId, step, results }));
  }
  return mend;
}

async function makeUntilOneFails(calls: RestCall[]) {
  const results: RestResult[] = [];
  for (const call of calls) {
    const result = await make(call);
    results.push(result);
    if (result.status < 200 || result.status >= 300) break;
  }
  return results;
}

async function make({ method, path, body }: RestCall): Promise<RestResult> {
  const response = await fetchInSession(method, path, body ?? undefined).catch(() => undefined);
  const answer: unknown = await response?.json().catch(() => null);
  return { status: response?.status ?? 0, body: answer ?? null };
}
