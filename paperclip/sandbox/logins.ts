/** The people of a Paperclip with logins. */

import { randomUUID } from "node:crypto";
import { apiAt } from "./api.ts";
import type { Api } from "./api.ts";
import { until } from "./wait.ts";

const NAMES = { admin: "Amara Admin", operator: "Omar Operator", viewer: "Vera Viewer" };

/** The admin is the instance's admin and every company's owner. */
export type Role = keyof typeof NAMES;

export interface Person {
  id: string;
  name: string;
  /** A board key, for `authorization: Bearer`. */
  key: string;
  /** Their session, as a browser context's `addCookies` takes it. */
  cookies: { name: string; value: string; url: string }[];
}

interface JoinRequest {
  id: string;
  status: string;
}

export type People = Record<Role, Person>;

/** Paperclip's API as this person's browser calls it. */
export function sessionApi(url: string, { cookies }: Pick<Person, "cookies">): Api {
  const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
  return apiAt(url, { cookie, origin: url });
}

export async function signUpEveryone(url: string): Promise<People> {
  const admin = await signUp(url, "admin");
  await sessionApi(url, admin)("POST", "/bootstrap/claim");
  return { admin, operator: await signUp(url, "operator"), viewer: await signUp(url, "viewer") };
}

async function signUp(url: string, role: Role): Promise<Person> {
  const name = NAMES[role];
  const response = await fetch(`${url}/api/auth/sign-up/email`, {
    method: "POST",
    headers: { "content-type": "application/json", origin: url },
    body: JSON.stringify({ name, email: `${role}@example.com`, password: randomUUID() }),
  });
  if (!response.ok) throw new Error(`${name} could not sign up: ${await response.text()}`);
  const { user } = (await response.json()) as { user: { id: string } };
  const cookies = response.headers.getSetCookie().map((header) => {
    const [name = "", value = ""] = header.split(/[=;]/);
    return { name, value, url };
  });
  const api = sessionApi(url, { cookies });
  const { token } = await api<{ token: string }>("POST", "/board-api-keys", { name: role });
  return { id: user.id, name, key: token, cookies };
}

/** Invites the operator and the viewer into a company, and lets them accept. */
export async function inviteMembers(url: string, people: People, companyId: string) {
  const admin = sessionApi(url, people.admin);
  const company = `/companies/${companyId}`;
  const request = { requestType: "human" };
  for (const humanRole of ["operator", "viewer"] as const) {
    const invitation = { allowedJoinTypes: "human", humanRole };
    const { token } = await admin<{ token: string }>("POST", `${company}/invites`, invitation);
    const member = sessionApi(url, people[humanRole]);
    const accept = () => member<JoinRequest>("POST", `/invites/${token}/accept`, request);
    // Paperclip takes only so many a minute.
    const { id, status } = await until("the invitation is accepted", accept, { everyMs: 2_000 });
    if (status !== "approved") await admin("POST", `${company}/join-requests/${id}/approve`);
  }
}
