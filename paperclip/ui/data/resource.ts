/** One shared copy of each answer, so that the page, the sidebar and the widget agree. */

import { useHostContext } from "@paperclipai/plugin-sdk/ui";
import { useCallback, useEffect, useSyncExternalStore } from "react";
import { KIKI_ROUTES, request } from "./request.ts";

/** After a failed refresh there are both: the last data, and why it is not newer. */
export interface Loaded<Data> {
  data?: Data;
  error?: string;
}

/** How often to ask again: for what a person is looking at, and for what is only on the side. */
export const OFTEN = 10_000;
export const SELDOM = 60_000;
export const RARELY = 600_000;

const NOTHING: Loaded<never> = {};
const resources = new Map<string, Resource>();

class Resource {
  state: Loaded<unknown> = NOTHING;
  readonly #url: string;
  readonly #listeners = new Set<() => void>();
  #latest?: Promise<unknown>;

  constructor(url: string) {
    this.#url = url;
  }

  subscribe(listener: () => void) {
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) resources.delete(this.#url);
    };
  }

  poll() {
    if (!this.#latest && !document.hidden) void this.load();
  }

  /** Overtakes a request under way, whose answer may be from before a change. */
  async load() {
    const asked = request(this.#url);
    this.#latest = asked;
    const state = await asked.then(
      (data) => ({ data }),
      (error: unknown) => ({ data: this.state.data, error: (error as Error).message }),
    );
    if (this.#latest !== asked) return;
    this.#latest = undefined;
    this.state = state;
    for (const listener of this.#listeners) listener();
  }
}

const resourceAt = (url?: string) => (url === undefined ? undefined : resources.get(url));

export async function refreshAll() {
  await Promise.all([...resources.values()].map((resource) => resource.load()));
}

/** Asks at once, then every `everyMs` while the tab is visible. Without a `url` it asks nothing. */
export function useResource<Data>(url: string | undefined, everyMs: number): Loaded<Data> {
  const subscribe = useCallback(
    (listener: () => void) => {
      if (url === undefined) return () => undefined;
      const resource = resources.get(url) ?? new Resource(url);
      resources.set(url, resource);
      return resource.subscribe(listener);
    },
    [url],
  );
  const state = useSyncExternalStore(subscribe, () => resourceAt(url)?.state ?? NOTHING);
  useEffect(() => {
    const poll = () => resourceAt(url)?.poll();
    const timer = setInterval(poll, everyMs);
    document.addEventListener("visibilitychange", poll);
    window.addEventListener("online", poll);
    poll();
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", poll);
      window.removeEventListener("online", poll);
    };
  }, [url, everyMs]);
  return state as Loaded<Data>;
}

export function useCompanyId() {
  return useHostContext().companyId ?? "";
}

/** A route of Kiki's, for the company on show. Without a `path` it asks nothing. */
export function useRoute<Data>(
  path: string | undefined,
  everyMs: number,
  query: Record<string, string> = {},
) {
  const search = new URLSearchParams({ companyId: useCompanyId(), ...query });
  return useResource<Data>(path && `${KIKI_ROUTES}${path}?${search.toString()}`, everyMs);
}
