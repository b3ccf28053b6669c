/** Choices that are kept in the address, so that Back, a reload and a shared link all keep them. */

import { useHostLocation, useHostNavigation } from "@paperclipai/plugin-sdk/ui";

/** An empty value takes its name out of the address. A change adds no step to the history. */
export function useAddress() {
  const [{ pathname, search }, navigation] = [useHostLocation(), useHostNavigation()];
  const params = new URLSearchParams(search);
  function change(values: Record<string, string>) {
    const merged = Object.entries({ ...Object.fromEntries(params), ...values });
    const query = new URLSearchParams(merged.filter(([, value]) => value !== "")).toString();
    navigation.navigate(query ? `${pathname}?${query}` : pathname, { replace: true });
  }
  return { get: (name: string) => params.get(name) ?? "", change };
}
