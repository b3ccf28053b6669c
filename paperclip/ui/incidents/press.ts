/** What pressing a remedy asks of the component. */

import type { Incident } from "../api/Incident.ts";
import type { Mending } from "../api/Mending.ts";
import type { MendRequest } from "../api/MendRequest.ts";
import type { RemedyOffer } from "../api/RemedyOffer.ts";
import type { Ask, Post } from "../data/ask.ts";
import { RequestError } from "../data/request.ts";
import { carryOut } from "../rest/calls.ts";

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
  const mend = await carryOut(answer as Mending, (report) =>
    post<Mending>("/incidents/mend/page", report).catch((error: unknown) => {
      // Even if the report was refused, its calls have been made.
      throw new RequestError((error as Error).message);
    }),
  );
  if (mend.state === "failed") throw new RequestError(mend.detail, true);
}
