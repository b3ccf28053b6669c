/** One page at a time of a list that the component keeps. */

import { useState } from "react";
import type { Page } from "../api/Page.ts";
import { OFTEN, useRoute } from "./resource.ts";
import type { Loaded } from "./resource.ts";

export interface Pages<Item> extends Loaded<Page<Item>> {
  /** How many items are on earlier pages. */
  skipped: number;
  /** Differs for each filter and each page. */
  key: string;
  /** `data` is still that of another page or filter. */
  isLoading: boolean;
  previous?: () => void;
  next?: () => void;
}

/** The last page stays until the next has arrived, so that its buttons keep the focus. */
export function usePages<Item>(
  path: string,
  limit: number,
  filter: Record<string, string> = {},
  everyMs = OFTEN,
): Pages<Item> {
  const list = JSON.stringify(filter);
  const [trail, setTrail] = useState({ list, cursors: [] as string[] });
  const cursors = trail.list === list ? trail.cursors : [];
  const query = { ...filter, limit: String(limit), cursor: cursors.at(-1) ?? "" };
  const given = Object.entries(query).filter(([, value]) => value !== "");
  const { data, error } = useRoute<Page<Item>>(path, everyMs, Object.fromEntries(given));
  const [shown, setShown] = useState<{ data?: Page<Item>; skipped: number }>({ skipped: 0 });

  const previous = () => setTrail({ list, cursors: cursors.slice(0, -1) });
  // The list has shrunk, and this page is past its end.
  if (data?.items.length === 0 && cursors.length > 0) previous();
  else if (data && data !== shown.data) setShown({ data, skipped: Number(cursors.at(-1) ?? 0) });

  const next = shown.data?.next;
  return {
    ...shown,
    error,
    key: JSON.stringify(query),
    isLoading: data === undefined && error === undefined,
    previous: cursors.length > 0 ? previous : undefined,
    next: next ? () => setTrail({ list, cursors: data ? [...cursors, next] : cursors }) : undefined,
  };
}
