/** Kiki knows a board member by id only. Paperclip's directory has the names. */

import { createContext, use } from "react";
import type { ReactNode } from "react";
import { RARELY, useCompanyId, useResource } from "./resource.ts";

interface Member {
  principalId: string;
  user: { name: string | null } | null;
}

const Members = createContext<Member[]>([]);

export function PeopleProvider({ children }: { children: ReactNode }) {
  const url = `/api/companies/${useCompanyId()}/user-directory`;
  const { data } = useResource<{ users: Member[] }>(url, RARELY);
  return <Members value={data?.users ?? []}>{children}</Members>;
}

/** The text, with each member's name in place of their id. */
export function WithNames({ text }: { text: string }) {
  const named = (text: string, { principalId, user }: Member) =>
    text.replaceAll(principalId, () => user?.name ?? principalId);
  return <bdi>{use(Members).reduce(named, text)}</bdi>;
}
