import { useState } from "react";
import type { ReactNode } from "react";
import { number } from "../format.ts";
import { Button } from "./button.tsx";

interface Props<Item> {
  items: Item[];
  pageSize?: number;
  /** A keyed `li`. */
  children: (item: Item) => ReactNode;
}

/** Only one page is ever in the document, so a long list costs no more than a short one. */
export function PagedList<Item>({ items, pageSize = 20, children }: Props<Item>) {
  const [wanted, setWanted] = useState(0);
  const lastPage = Math.max(0, Math.ceil(items.length / pageSize) - 1);
  const page = Math.min(wanted, lastPage);
  const [from, to] = [page * pageSize, Math.min(items.length, (page + 1) * pageSize)];
  return (
    <div className="kiki-list">
      <ul>{items.slice(from, to).map((item) => children(item))}</ul>
      {lastPage > 0 && (
        <div className="kiki-pager">
          <span className="kiki-muted" aria-live="polite">
            {number(from + 1)}–{number(to)} of {number(items.length)}
          </span>
          <Button look="quiet" inactive={page === 0} onClick={() => setWanted(page - 1)}>
            Previous
          </Button>
          <Button look="quiet" inactive={page === lastPage} onClick={() => setWanted(page + 1)}>
            Next
          </Button>
        </div>
      )}
    </div>
  );
}
