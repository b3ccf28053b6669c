import { Spinner } from "@paperclipai/plugin-sdk/ui";
import { useState } from "react";
import type { ReactNode } from "react";
import type { Pages } from "../data/pages.ts";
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
  const skipped = page * pageSize;
  return (
    <ListPage
      rows={items.slice(skipped, skipped + pageSize).map((item) => children(item))}
      skipped={skipped}
      total={items.length}
      previous={page > 0 ? () => setWanted(page - 1) : undefined}
      next={page < lastPage ? () => setWanted(page + 1) : undefined}
    />
  );
}

/** A list of which the component sends one page at a time. */
export function RouteList<Item>(props: { pages: Pages<Item>; children: Props<Item>["children"] }) {
  const { data, skipped, previous, next, isLoading } = props.pages;
  if (!data) return null;
  const rows = data.items.map((item) => props.children(item));
  return <ListPage {...{ rows, skipped, previous, next, isLoading }} total={data.total} />;
}

interface Shown extends Pick<Pages<unknown>, "skipped" | "previous" | "next"> {
  rows: ReactNode[];
  /** How many of the list are on this page, if not one for each row. */
  amount?: number;
  total: number;
  isLoading?: boolean;
}

export function ListPage(props: Shown) {
  const { rows, amount = rows.length, skipped, total, previous, next, isLoading } = props;
  return (
    <div className="kiki-list">
      <ul aria-busy={isLoading}>{rows}</ul>
      {(previous ?? total > amount) && (
        <div className="kiki-pager">
          <span className="kiki-muted" aria-live="polite">
            {number(skipped + 1)}–{number(skipped + amount)} of {number(total)}
          </span>
          {isLoading && <Spinner label="Loading the page" />}
          <Button look="quiet" inactive={!previous} onClick={previous}>
            Previous
          </Button>
          <Button look="quiet" inactive={!next} onClick={next}>
            Next
          </Button>
        </div>
      )}
    </div>
  );
}
