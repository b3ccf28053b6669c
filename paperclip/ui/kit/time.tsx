/** Times count from the server's clock, since the browser's may be wrong. */

import { createContext, use } from "react";
import { span } from "../format.ts";

export const Now = createContext("");

const EXACT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function Time({ at, words }: { at: string; words: (secondsAgo: number) => string }) {
  return (
    <time dateTime={at} title={EXACT.format(new Date(at))}>
      {words((Date.parse(use(Now)) - Date.parse(at)) / 1000)}
    </time>
  );
}

export function Age({ since }: { since: string }) {
  return <Time at={since} words={span} />;
}

export function Ago({ at }: { at: string }) {
  return <Time at={at} words={(seconds) => (seconds < 5 ? "just now" : `${span(seconds)} ago`)} />;
}

export function Due({ at, now = "now" }: { at: string; now?: string }) {
  return <Time at={at} words={(seconds) => (seconds > -1 ? now : `in ${span(-seconds)}`)} />;
}
