/** One issue that is not moving, and one that is exempt. */

import { useId } from "react";
import type { ExemptIssue } from "../api/ExemptIssue.ts";
import type { History } from "../api/History.ts";
import type { Stall } from "../api/Stall.ts";
import type { Step } from "../api/Step.ts";
import { WithNames } from "../data/people.tsx";
import { count } from "../format.ts";
import { AskButton, IfMayAct } from "../kit/button.tsx";
import { IssueLink, Link } from "../kit/links.tsx";
import { Age, Ago, Due } from "../kit/time.tsx";
import { CauseBadge } from "./causes.tsx";
import { LastWords, Question, Spent } from "./evidence.tsx";

const STEPS: Record<Step, string> = {
  remind: "remind",
  escalate: "escalate",
  probe: "try again",
  restart: "restart it",
  brake: "stop the loop",
  "fresh-session": "restart it in a fresh session",
  "fall-back": "carry it on with a fallback",
  warn: "comment",
};

export type Reaper = History["reaper"];

interface Props {
  stall: Stall;
  reaper: Reaper;
  /** Its incident already gives the cause and the evidence. */
  brief?: boolean;
}

export function StallRow({ stall, reaper, brief = false }: Props) {
  const { issueId, identifier, agentId, agentName, runId, wakeObjection, observed } = stall;
  const reasonId = useId();
  return (
    <li className="kiki-row">
      <div>
        <p className="kiki-title">
          <IssueLink issue={stall} />
          {!brief && <CauseBadge of={stall} />}
        </p>
        {!brief && <p>{stall.evidence}</p>}
        {!brief && <LastWords of={stall} />}
        {!brief && <Question words={stall.question} issue={stall} />}
        <p className="kiki-facts">
          <span>
            <Link to={`/agents/${agentId}`}>
              <bdi>{agentName}</bdi>
            </Link>
          </span>
          <span>
            Quiet for <Age since={stall.since} />
          </span>
          <Reminders stall={stall} reaper={reaper} />
          <Spent on={stall} />
          {!brief && runId && (
            <span>
              <Link to={`/agents/${agentId}/runs/${runId}`}>Its run</Link>
            </span>
          )}
          {stall.nextStep && stall.nextStepAt && (
            <span className="kiki-next">
              Kiki {stall.observed ? "would" : "will"} {STEPS[stall.nextStep]}{" "}
              <Due at={stall.nextStepAt} now="in its next sweep" />
              {stall.heldBack && ", when the wake budget allows"}
            </span>
          )}
        </p>
        {wakeObjection && !observed && (
          <IfMayAct>
            <p className="kiki-muted" id={reasonId}>
              It cannot be woken now. {wakeObjection}
            </p>
          </IfMayAct>
        )}
      </div>
      <div className="kiki-actions">
        {!observed && (
          <AskButton
            look="quiet"
            inactive={Boolean(wakeObjection)}
            aria-describedby={wakeObjection ? reasonId : undefined}
            title="One wake, which counts as no reminder."
            ask={{ path: "/issues/wake", body: { issueId }, done: `Queued a run on ${identifier}` }}
          >
            Wake now
          </AskButton>
        )}
        <ExemptButton issueId={issueId} name={identifier} />
      </div>
    </li>
  );
}

function Reminders({ stall: { reminders, nonResponses, escalated, observed }, reaper }: Props) {
  if (reminders === 0 && !escalated) return null;
  if (observed) return <span>{count(reminders, "would-be reminder")}</span>;
  return (
    <span>
      {count(reminders, "reminder")}, {nonResponses} unanswered (limit {reaper.limit})
      {escalated && ", escalated"}
    </span>
  );
}

export function ExemptButton({ issueId, name }: { issueId: string; name: string }) {
  return (
    <AskButton
      look="quiet"
      title="Kiki leaves this issue alone until you lift the exemption."
      ask={{ path: "/issues/exempt", body: { issueId }, done: `Exempted ${name}` }}
    >
      Exempt
    </AskButton>
  );
}

export function ExemptionRow({ exemption }: { exemption: ExemptIssue }) {
  const { issueId, identifier, by, at } = exemption;
  const done = `Kiki watches ${identifier} again`;
  return (
    <li className="kiki-row">
      <div>
        <p className="kiki-title">
          <IssueLink issue={exemption} />
        </p>
        <p className="kiki-muted">
          Exempted by <WithNames text={by} /> <Ago at={at} />
        </p>
      </div>
      <div className="kiki-actions">
        <AskButton
          look="quiet"
          ask={{ path: "/issues/exempt", body: { issueId, exempt: false }, done }}
        >
          Lift exemption
        </AskButton>
      </div>
    </li>
  );
}
