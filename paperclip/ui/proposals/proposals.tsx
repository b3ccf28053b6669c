/** The Proposals view: the PO agent's analysis, what waits for a decision, and what was decided. */

import type { Analysis, Status } from "../data/status.ts";
import { AskButton } from "../kit/button.tsx";
import { Empty, Section } from "../kit/layout.tsx";
import { SettingsLink } from "../kit/links.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Ago, Due } from "../kit/time.tsx";
import { ProposalRow } from "./proposal.tsx";

export function Proposals({ status: { proposals, analysis, checks } }: { status: Status }) {
  const waiting = proposals.filter(({ state }) => state === "pending");
  const settled = proposals.filter(({ state }) => state !== "pending");
  const broken = checks.find(({ feature, state }) => feature === "proposals" && state === "broken");
  return (
    <>
      {!analysis && (
        <Empty
          title={broken ? "Proposals are not working" : "Proposals are off"}
          action={<SettingsLink />}
        >
          {broken?.detail ??
            "Switch them on and name a PO agent and a project. The agent then proposes maintenance, and nothing starts until a person approves it."}
        </Empty>
      )}
      {(Boolean(analysis) || waiting.length > 0) && (
        <Section title="Waiting for a decision" amount={waiting.length}>
          {waiting.length === 0 ? (
            <Empty title="No proposal is waiting" />
          ) : (
            <PagedList items={waiting}>
              {(proposal) => <ProposalRow key={proposal.issueId} proposal={proposal} />}
            </PagedList>
          )}
        </Section>
      )}
      {analysis && <AnalysisSection analysis={analysis} />}
      {settled.length > 0 && (
        <Section title="Settled" amount={settled.length}>
          <PagedList items={settled} pageSize={10}>
            {(proposal) => <ProposalRow key={proposal.issueId} proposal={proposal} />}
          </PagedList>
        </Section>
      )}
    </>
  );
}

function AnalysisSection({ analysis }: { analysis: Analysis }) {
  const { state, detail, lastAt, nextAt, room, notAdopted } = analysis;
  return (
    <Section title="Analysis">
      <div className="kiki-list">
        <div className="kiki-row">
          <div>
            <p>{detail}</p>
            {notAdopted.map((why, index) => (
              <p key={index}>Not taken as a proposal: {why}</p>
            ))}
            <p className="kiki-facts">
              {lastAt && (
                <span>
                  Started <Ago at={lastAt} />
                </span>
              )}
              {nextAt && state !== "running" && (
                <span>
                  Next due <Due at={nextAt} />
                </span>
              )}
              <span>{room > 0 ? `Room for ${room} more` : "No room until one is decided"}</span>
            </p>
          </div>
          <div className="kiki-actions">
            <AskButton ask={{ path: "/proposals/analyse", done: "Queued a run of the PO agent" }}>
              Run an analysis now
            </AskButton>
          </div>
        </div>
      </div>
    </Section>
  );
}
