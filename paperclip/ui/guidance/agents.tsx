/** Each agent's exact guidance, and whether it got there. */

import type { AgentGuidance } from "../api/AgentGuidance.ts";
import { count } from "../format.ts";
import { Badge } from "../kit/badge.tsx";
import type { Tone } from "../kit/badge.tsx";
import { Section } from "../kit/layout.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Ago } from "../kit/time.tsx";

const DELIVERIES: Record<AgentGuidance["delivery"], [Tone, string]> = {
  off: ["neutral", "Off"],
  empty: ["neutral", "Nothing to tell"],
  pending: ["info", "Pending"],
  delivered: ["good", "Delivered"],
  "no-file": ["neutral", "In wakes only"],
  unconfirmed: ["neutral", "In wakes"],
  shared: ["warning", "Shared file"],
  failed: ["bad", "Failed"],
};

export function Agents({ agents }: { agents: AgentGuidance[] }) {
  return (
    <Section title="What each agent is told" hint="Open an agent to read its exact text.">
      <PagedList items={agents} pageSize={10}>
        {({ agentId, name, title, role, text, length, delivery, detail, deliveredAt, leftOut }) => (
          <li key={agentId}>
            <details className="kiki-fold">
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
                {text && <pre>{text}</pre>}
              </div>
            </details>
          </li>
        )}
      </PagedList>
    </Section>
  );
}
