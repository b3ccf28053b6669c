/** One issue that is not moving, and one that is exempt. */

import { WithNames } from "../data/people.tsx";
import type { Exemption, Reaper, Stall } from "../data/status.ts";
import { count, dollars } from "../format.ts";
import { AskButton } from "../kit/button.tsx";
import { IssueLink, Link } from "../kit/links.tsx";
import { Age, Ago, Due } from "../kit/time.tsx";
import { CauseBadge } from "./causes.tsx";

const STEPS = { remind: "remind", escalate: "escalate", probe: "probe the provider" };

interface Props {
  stall: Stall;
  reaper: Reaper;
  /** Its incident already gives the cause and the evidence. */
  brief?: boolean;
}

export function StallRow({ stall, reaper, brief = false }: Props) {
  const { issueId, identifier, agentId, agentName, runId } = stall;
  return (
    <li className="kiki-row">
      <div>
        <p className="kiki-title">
          <IssueLink issue={stall} />
          {!brief && <CauseBadge cause={stall.cause} />}
        </p>
        {!brief && <p>{stall.evidence}</p>}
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
          {stall.costCents > 0 && <span>{dollars(stall.costCents)} without progress</span>}
          {!brief && runId && (
            <span>
              <Link to={`/agents/${agentId}/runs/${runId}`}>Its run</Link>
            </span>
          )}
          {stall.nextStep && stall.nextStepAt && (
            <span className="kiki-next">
              Kiki {reaper.mode === "act" ? "will" : "would"} {STEPS[stall.nextStep]}{" "}
              <Due at={stall.nextStepAt} now="when its limits allow" />
            </span>
          )}
        </p>
      </div>
      <div className="kiki-actions">
        <AskButton
          look="quiet"
          inactive={Boolean(stall.wakeObjection)}
          title={stall.wakeObjection ?? "One wake, which counts as no reminder."}
          ask={{ path: "/issues/wake", body: { issueId }, done: `Queued a run on ${identifier}` }}
        >
          Wake now
        </AskButton>
        <ExemptButton issueId={issueId} name={identifier} />
      </div>
    </li>
  );
}

function Reminders({ stall: { reminders, nonResponses, escalated }, reaper }: Props) {
  if (reminders === 0 && !escalated) return null;
  if (reaper.mode === "observe") return <span>{count(reminders, "would-be reminder")}</span>;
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

export function ExemptionRow({ exemption }: { exemption: Exemption }) {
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
