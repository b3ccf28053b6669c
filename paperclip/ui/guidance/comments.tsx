/** What people wrote to agents. Any of it can be made a rule, or put away. */

import { useState } from "react";
import type { CommentsPutAway } from "../api/CommentsPutAway.ts";
import type { WrittenComment } from "../api/WrittenComment.ts";
import type { Ask } from "../data/ask.ts";
import { usePages } from "../data/pages.ts";
import type { Pages } from "../data/pages.ts";
import { SELDOM } from "../data/resource.ts";
import { count } from "../format.ts";
import { AskButton, Button, IfMayAct } from "../kit/button.tsx";
import { useInlineForm } from "../kit/inline-form.tsx";
import { Await, Section } from "../kit/layout.tsx";
import { RouteList } from "../kit/paged-list.tsx";
import { Ago } from "../kit/time.tsx";
import { RuleForm } from "./rule-form.tsx";
import { CommentLink } from "./sources.tsx";

/** An issue's panel shares the screen with its thread. */
const pageSize = (issueId: string) => (issueId ? 5 : 10);

function putAway(comments: WrittenComment[]): Ask {
  const body: CommentsPutAway = { ids: comments.map(({ id }) => id) };
  return { path: "/comments/dismiss", body, done: `Put ${count(comments.length, "comment")} away` };
}

/** Those that nobody has reviewed: of all issues, or of one. */
export function useComments(issueId = "", everyMs = SELDOM) {
  return usePages<WrittenComment>(
    "/comments",
    pageSize(issueId),
    { order: "likeliest", issueId },
    everyMs,
  );
}

export function Comments({
  pages,
  issueId = "",
}: {
  pages: Pages<WrittenComment>;
  issueId?: string;
}) {
  const [showsReviewed, setShowsReviewed] = useState(false);
  const { items = [], total = 0 } = pages.data ?? {};
  const hint =
    total > 0
      ? "Those that sound most like a rule come first. Agents are told none until it is made a rule."
      : "No comment awaits review.";
  const action = items.length > 1 && <AskButton ask={putAway(items)}>Put this page away</AskButton>;
  return (
    <Section title="Comments to agents" amount={total} hint={pages.data && hint} action={action}>
      <List pages={pages} />
      <details
        className="kiki-fold kiki-more"
        onToggle={({ currentTarget }) => setShowsReviewed(currentTarget.open)}
      >
        <summary>Comments that were reviewed</summary>
        {showsReviewed && <Reviewed issueId={issueId} />}
      </details>
    </Section>
  );
}

function Reviewed({ issueId }: { issueId: string }) {
  const pages = usePages<WrittenComment>("/comments", pageSize(issueId), {
    reviewed: "true",
    issueId,
  });
  if (pages.data?.total === 0) return <p className="kiki-muted">There are none.</p>;
  return <List pages={pages} isReviewed />;
}

function List({
  pages,
  isReviewed = false,
}: {
  pages: Pages<WrittenComment>;
  isReviewed?: boolean;
}) {
  return (
    <Await loaded={pages}>
      {({ total }) =>
        total > 0 && (
          <RouteList pages={pages}>
            {(comment) => <CommentRow key={comment.id} comment={comment} isReviewed={isReviewed} />}
          </RouteList>
        )
      }
    </Await>
  );
}

function CommentRow({ comment, isReviewed }: { comment: WrittenComment; isReviewed: boolean }) {
  const { id, text, identifier, link, at } = comment;
  const form = useInlineForm();
  return (
    <li className="kiki-row">
      <div>
        <p className="kiki-prose" dir="auto">
          {text}
        </p>
        <p className="kiki-facts">
          <span>
            <CommentLink identifier={identifier} link={link} /> <Ago at={at} />
          </span>
        </p>
      </div>
      <IfMayAct>
        <div className="kiki-actions">
          <Button {...form.opener}>Make this a rule</Button>
          {!isReviewed && (
            <AskButton look="quiet" ask={putAway([comment])}>
              Put away
            </AskButton>
          )}
        </div>
      </IfMayAct>
      {form.isOpen && (
        <RuleForm
          rule={{ text: text.replace(/^rule\s*[:：]\s*/i, ""), roles: [] }}
          submit="Approve"
          close={form.close}
          toAsk={(typed) => ({
            path: "/conventions/write",
            body: { ...typed, sourceId: id },
            done: "Added the rule",
          })}
        />
      )}
    </li>
  );
}
