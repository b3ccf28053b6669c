/** The Proposals view: what waits for a decision, the PO agent's analysis, and what was decided. */

import { useCallback, useState } from "react";
import type { Proposal } from "../api/Proposal.ts";
import type { Proposals as Listing } from "../api/Proposals.ts";
import type { Shares } from "../api/Shares.ts";
import { OFTEN, useRoute } from "../data/resource.ts";
import { WhoCan } from "../kit/button.tsx";
import { Await, Empty, Section } from "../kit/layout.tsx";
import { ChangeInSettings } from "../kit/links.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { AnalysisSection } from "./analysis.tsx";
import { Decision } from "./decision.tsx";
import { ProposalRow } from "./proposal.tsx";

export function Proposals() {
  const loaded = useRoute<Listing>("/proposals", OFTEN);
  return <Await loaded={loaded}>{(listing) => <Sections listing={listing} />}</Await>;
}

function Sections({ listing }: { listing: Listing }) {
  const { proposals, analysis, problem, shares, assignees, defaultAssignee } = listing;
  const [typing, setTyping] = useState<Record<string, boolean>>({});
  const onTyping = useCallback((issueId: string, isTyping: boolean) => {
    setTyping((before) => ({ ...before, [issueId]: isTyping }));
  }, []);
  // One that somebody else decides stays in its place for as long as a form is open in it.
  const stays = ({ state, issueId }: Proposal) => state === "pending" || typing[issueId] === true;
  const waiting = proposals
    .filter(stays)
    .toSorted((a, b) => a.proposedAt.localeCompare(b.proposedAt));
  const settled = proposals.filter((proposal) => !stays(proposal));
  return (
    <>
      {!analysis && (
        <Empty
          title={problem ? "Proposals are not working" : "Proposals are off"}
          action={<ChangeInSettings />}
        >
          {problem ??
            "They need a PO agent and a project. That agent then proposes maintenance, and nothing starts until a person approves it."}
        </Empty>
      )}
      {(Boolean(analysis) || waiting.length > 0) && (
        <Section title="Waiting for a decision" amount={waiting.length}>
          {waiting.length > 0 && <WhoCan to="approve or reject a proposal" />}
          {waiting.length === 0 ? (
            <Empty title="No proposal is waiting" />
          ) : (
            <PagedList items={waiting}>
              {(proposal) => (
                <ProposalRow key={proposal.issueId} proposal={proposal}>
                  {analysis && <Decision {...{ proposal, assignees, defaultAssignee, onTyping }} />}
                </ProposalRow>
              )}
            </PagedList>
          )}
        </Section>
      )}
      {analysis && <AnalysisSection analysis={analysis} problem={problem} />}
      {settled.length > 0 && (
        <Section title="Settled" amount={settled.length} hint={inWords(shares)}>
          <PagedList items={settled} pageSize={10}>
            {(proposal) => <ProposalRow key={proposal.issueId} proposal={proposal} />}
          </PagedList>
        </Section>
      )}
    </>
  );
}

function inWords({ decided, approved, finished }: Shares) {
  const share = (part: number, whole: number) =>
    `${Math.round((100 * part) / whole)}% (${part} of ${whole})`;
  if (decided === 0) return undefined;
  const ofApproved = approved > 0 ? ` Of those, finished: ${share(finished, approved)}.` : "";
  return `Approved: ${share(approved, decided)}.${ofApproved}`;
}
