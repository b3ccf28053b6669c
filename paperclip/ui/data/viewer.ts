/** What Paperclip lets the person at the screen do, so that no control is shown only to be refused. */

import type { RemedyOffer } from "../api/RemedyOffer.ts";
import { RARELY, useCompanyId, useResource } from "./resource.ts";

/** Paperclip's answer about the session. */
interface Session {
  user: { name: string | null } | null;
  source: string;
  isInstanceAdmin: boolean;
  memberships: { companyId: string; membershipRole: string | null; status: string }[];
}

export interface Viewer {
  /** Until Paperclip has answered, every right is false. */
  isKnown: boolean;
  /** For what Kiki writes about their actions: Paperclip tells a plugin only an id. */
  name?: string;
  /** May change things: every member but a viewer. */
  mayAct: boolean;
  /** May pause and resume agents: the company's owners and admins. */
  mayManageAgents: boolean;
  /** May save a plugin's settings: instance admins. */
  maySaveSettings: boolean;
}

export const mayPress = (viewer: Viewer, { needsAdmin }: RemedyOffer) =>
  viewer.mayAct && (!needsAdmin || viewer.mayManageAgents);

export function useViewer(): Viewer {
  const companyId = useCompanyId();
  const { data, error } = useResource<Session>("/api/cli-auth/me", RARELY);
  // Paperclip checks each request anyway, so a failure here need not take the controls away.
  const mayDoAll = data
    ? data.isInstanceAdmin || data.source === "local_implicit"
    : error !== undefined;
  const membership = data?.memberships.find(
    (each) => each.companyId === companyId && each.status === "active",
  );
  const role = membership?.membershipRole;
  return {
    isKnown: data !== undefined || error !== undefined,
    name: data?.user?.name ?? undefined,
    mayAct: mayDoAll || (membership !== undefined && role !== "viewer"),
    mayManageAgents: mayDoAll || role === "owner" || role === "admin",
    maySaveSettings: mayDoAll,
  };
}
