/** What pressing a remedy asks of the component. */

import type { Incident } from "../api/Incident.ts";
import type { Mending } from "../api/Mending.ts";
import type { MendRequest } from "../api/MendRequest.ts";
import type { PageReport } from "../api/PageReport.ts";
import type { RemedyOffer } from "../api/RemedyOffer.ts";
import type { Ask, Post } from "../data/ask.ts";
import { RequestError } from "../data/request.ts";
import { carryOut } from "../rest/calls.ts";

const RETRY_MS = 1_000;
const KEEP_TRYING_MS = 120_000;

/** `fields` are those of the remedy's form, which are named as the route names them. */
export function pressing(incident: Incident, offer: RemedyOffer, fields?: FormData): Ask {
  const body: MendRequest = {
    ...Object.fromEntries(fields ?? []),
    incidentId: incident.id,
    situation: incident.situation,
    remedy: offer.id,
  };
  return { path: "/incidents/mend", body, done: `Started: ${offer.label}`, finish };
}

async function finish(answer: unknown, post: Post) {
  const mend = await carryOut(answer as Mending, (report) => deliver(report, post));
  if (mend.state === "failed") throw new RequestError(mend.detail, true);
}

/** Until Kiki has the report, the fix waits for it and the card offers nothing else. */
async function deliver(report: PageReport, post: Post): Promise<Mending> {
  const deadline = Date.now() + KEEP_TRYING_MS;
  for (;;) {
    try {
      return await post<Mending>("/incidents/mend/page", report);
    } catch (error) {
      const { refused, message } = error as RequestError;
      // Even if the report was refused, its calls have been made.
      if (refused || Date.now() > deadline) throw new RequestError(message);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
