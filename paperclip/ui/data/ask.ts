/** Asks the component for a change, and says what it answered. */

import { usePluginToast } from "@paperclipai/plugin-sdk/ui";
import { useState } from "react";
import { KIKI_ROUTES, request, RequestError } from "./request.ts";
import { refreshAll, useCompanyId } from "./resource.ts";
import { useViewer } from "./viewer.ts";

export interface Ask {
  path: string;
  body?: object;
  /** The toast, once the route has confirmed it. */
  done: string;
  /** What the person should know although it was done. */
  caution?: (answer: unknown) => string | undefined;
  /** The steps that follow the route's answer. It throws a `RequestError` unless they succeed. */
  finish?: (answer: unknown, post: Post) => Promise<void> | void;
}

/** Posts to a route of Kiki's, for the company on show and in the person's name. */
export type Post = <Answer>(path: string, body?: object) => Promise<Answer>;

const LONG_ENOUGH_TO_READ_MS = 15_000;

/** `ask` resolves, to whether it was confirmed, once the page shows the state that followed. */
export function useAsk() {
  const [companyId, toast] = [useCompanyId(), usePluginToast()];
  const userName = useViewer().name;
  const [busy, setBusy] = useState(false);

  const post: Post = (path, body) => request(KIKI_ROUTES + path, { companyId, userName, ...body });

  async function send({ path, body, done, caution, finish }: Ask) {
    // Or Paperclip would drop a toast that reads like a recent one.
    const fresh = { dedupeKey: `kiki-${Date.now()}` };
    const lasting = { ...fresh, ttlMs: LONG_ENOUGH_TO_READ_MS };
    try {
      const answer = await post<{ recorded?: boolean }>(path, body);
      await finish?.(answer, post);
      const unrecorded = "Kiki could not write that to its journal or the activity log.";
      const warning = answer.recorded === false ? unrecorded : caution?.(answer);
      if (warning) toast({ ...lasting, tone: "warn", title: done, body: warning });
      else toast({ ...fresh, tone: "success", title: done });
      return true;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const title = error.refused ? "Kiki did not do that" : "Kiki did not confirm that";
      toast({ ...lasting, tone: "error", title, body: error.message });
      return false;
    }
  }

  async function ask(asked: Ask) {
    if (busy) return false;
    setBusy(true);
    try {
      return await send(asked);
    } finally {
      await refreshAll();
      setBusy(false);
    }
  }

  return { ask, busy };
}
