/** Where a convention was said. */

import type { ConventionSource } from "../api/ConventionSource.ts";
import { WithNames } from "../data/people.tsx";
import { Link, SlackLink } from "../kit/links.tsx";
import { Ago } from "../kit/time.tsx";

export function Place({ source: { kind, place, link } }: { source: ConventionSource }) {
  if (kind === "person") {
    return (
      <>
        Written by <WithNames text={place} />
      </>
    );
  }
  if (kind === "slack") {
    return (
      <SlackLink url={link ?? ""}>
        #<bdi>{place}</bdi>
      </SlackLink>
    );
  }
  if (kind === "comment") return <CommentLink identifier={place} link={link} />;
  return <Link to={`/issues/${place}`}>Rejection of {place}</Link>;
}

/** It stays on this Paperclip, whatever address `link` has. */
export function CommentLink({ identifier, link }: { identifier: string; link: string | null }) {
  const { hash } = new URL(link ?? "", location.href);
  return <Link to={`/issues/${identifier}${hash}`}>Comment on {identifier}</Link>;
}

/** Each with the person's own words. */
export function SourceList({ sources }: { sources: ConventionSource[] }) {
  return (
    <ul className="kiki-sources">
      {sources.map((source, index) => (
        <li key={index} className="kiki-muted">
          <Place source={source} />, <Ago at={source.at} />: <q dir="auto">{source.text}</q>
        </li>
      ))}
    </ul>
  );
}
