/** Sections, notices, and the states of a view that has nothing to show. */

import { Spinner } from "@paperclipai/plugin-sdk/ui";
import { useId } from "react";
import type { ReactNode } from "react";
import { refreshAll } from "../data/resource.ts";
import type { Loaded } from "../data/resource.ts";
import { number } from "../format.ts";
import type { Tone } from "./badge.tsx";
import { Button } from "./button.tsx";

interface Titled {
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Section(props: Titled & { amount?: number; hint?: ReactNode }) {
  const id = useId();
  return (
    <section className="kiki-section" aria-labelledby={id}>
      <header>
        <div>
          <h2>
            <span id={id}>{props.title}</span> <Count of={props.amount} />
          </h2>
          {props.hint && <p className="kiki-muted">{props.hint}</p>}
        </div>
        {props.action}
      </header>
      {props.children}
    </section>
  );
}

export function Count({ of = 0 }) {
  return of > 0 && <span className="kiki-count">{number(of)}</span>;
}

export function Notice({ tone, title, children, action }: Titled & { tone: Tone }) {
  return (
    <div className="kiki-notice" data-tone={tone} role={tone === "bad" ? "alert" : "note"}>
      <div>
        <strong>{title}</strong>
        {children}
      </div>
      {action}
    </div>
  );
}

export function Empty({ title, children, action }: Titled) {
  return (
    <div className="kiki-empty">
      <strong>{title}</strong>
      {children && <p className="kiki-muted">{children}</p>}
      {action}
    </div>
  );
}

/** Shows a spinner, then the data or the failure. Data that is out of date stays, and says so. */
export function Await<Data>(props: { loaded: Loaded<Data>; children: (data: Data) => ReactNode }) {
  const { data, error } = props.loaded;
  const retry = <Button onClick={() => void refreshAll()}>Try again</Button>;
  const title = data ? "This may be out of date" : "Kiki cannot show this";
  return (
    <>
      {error !== undefined && (
        <Notice tone="bad" title={title} action={retry}>
          <p>{error}</p>
        </Notice>
      )}
      {data === undefined && error === undefined && (
        <p className="kiki-loading">
          <Spinner label="Loading Kiki" /> Loading…
        </p>
      )}
      {data !== undefined && props.children(data)}
    </>
  );
}
