/** The latest analysis, and the button for another. */

import type { Analysis } from "../api/Analysis.ts";
import { AskButton } from "../kit/button.tsx";
import { Section } from "../kit/layout.tsx";
import { Link } from "../kit/links.tsx";
import { Ago, Due } from "../kit/time.tsx";

interface Props {
  analysis: Analysis;
  /** Why none can run. */
  problem: string | null;
}

export function AnalysisSection({ analysis, problem }: Props) {
  const { state, detail, lastAt, nextAt, room, refused, issue } = analysis;
  const canStart = !problem && room > 0 && state !== "running";
  return (
    <Section title="Analysis">
      <div className="kiki-list">
        <div className="kiki-row">
          <div>
            <p>{detail}</p>
            {problem && (
              <p className="kiki-aside" data-tone="bad">
                {problem}
              </p>
            )}
            {refused.map(({ line, issueId }, index) => (
              <p key={index} className="kiki-aside" data-tone="neutral">
                Not taken as a proposal: <bdi>{line}</bdi>{" "}
                {issueId && <Link to={`/issues/${issueId}`}>Open the issue</Link>}
              </p>
            ))}
            <p className="kiki-facts">
              {lastAt && (
                <span>
                  Started <Ago at={lastAt} />
                </span>
              )}
              {issue && (
                <span>
                  Asked in <Link to={`/issues/${issue}`}>{issue}</Link>
                </span>
              )}
              {nextAt && canStart && (
                <span>
                  Next due <Due at={nextAt} />
                </span>
              )}
              <span>{room > 0 ? `Room for ${room} more` : "No room until one is decided"}</span>
            </p>
          </div>
          {canStart && (
            <div className="kiki-actions">
              <AskButton ask={{ path: "/proposals/analyse", done: "Asked the PO agent" }}>
                Run an analysis now
              </AskButton>
            </div>
          )}
        </div>
      </div>
    </Section>
  );
}
