import type { Profile } from "../api/Profile.ts";
import { SELDOM, useRoute } from "../data/resource.ts";

/** The profile without what grows with the company: its conventions, and each agent's text. */
export function useOverview() {
  return useRoute<Profile>("/profile", SELDOM, { brief: "true" });
}
