/** Each agent's exact guidance, and whether it got there. */

import { useState } from "react";
import type { AgentGuidance } from "../api/AgentGuidance.ts";
import type { GuidanceText } from "../api/GuidanceText.ts";
import { SELDOM, useRoute } from "../data/resource.ts";
import { count } from "../format.ts";
import { Badge } from "../kit/badge.tsx";
import type { Tone } from "../kit/badge.tsx";
import { Await, Section } from "../kit/layout.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Ago } from "../kit/time.tsx";

const DELIVERIES: Record<AgentGuidance["delivery"], [Tone, string]> = {
  off: ["neutral", "Off"],
  empty: ["neutral", "Nothing to tell"],
  pending: ["info", "Pending"],
  delivered: ["good", "Delivered"],
  "no-file": ["neutral", "No file"],
  unconfirmed: ["neutral", "Unconfirmed"],
  shared: ["warning", "Shared file"],
  failed: ["bad", "Failed"],
};

export function Agents({ agents }: { agents: AgentGuidance[] }) {
  return (
    <Section title="What each agent is told" hint="Open an agent to read its exact text.">
      <PagedList items={agents} pageSize={10}>
        {(agent) => <AgentRow key={agent.agentId} agent={agent} />}
      </PagedList>
    </Section>
  );
}

function AgentRow({ agent }: { agent: AgentGuidance }) {
  const { agentId, name, title, role, length, delivery, detail, deliveredAt, leftOut } = agent;
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <details className="kiki-fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <strong dir="auto">{name}</strong>
          <bdi className="kiki-muted">{title ?? role}</bdi>
          {length > 0 && <span className="kiki-muted">{count(length, "character")}</span>}
          <Badge tone={DELIVERIES[delivery][0]}>{DELIVERIES[delivery][1]}</Badge>
        </summary>
        <div>
          <p className="kiki-muted">
            {detail}{" "}
            {deliveredAt && (
              <>
                Written <Ago at={deliveredAt} />.{" "}
              </>
            )}
            {leftOut > 0 && `${count(leftOut, "habit")} did not fit.`}
          </p>
          {isOpen && length > 0 && <Text agentId={agentId} />}
        </div>
      </details>
    </li>
  );
}

function Text({ agentId }: { agentId: string }) {
  const loaded = useRoute<GuidanceText>("/guidance", SELDOM, { agentId });
  return <Await loaded={loaded}>{({ text }) => <pre>{text}</pre>}</Await>;
}
