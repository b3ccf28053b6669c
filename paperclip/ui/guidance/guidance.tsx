/** The Guidance view: conventions to review, what each agent is told, and the profile behind it. */

import type { Convention, Profile } from "../data/profile.ts";
import { SELDOM, useRoute } from "../data/resource.ts";
import { Await, Empty, Notice, Section } from "../kit/layout.tsx";
import { SettingsLink } from "../kit/links.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Agents } from "./agents.tsx";
import { ConventionRow } from "./convention.tsx";
import { CompanyProfile, Sources } from "./profile.tsx";

export function Guidance() {
  const loaded = useRoute<Profile>("/profile", SELDOM);
  return <Await loaded={loaded}>{(profile) => <Loaded profile={profile} />}</Await>;
}

function Loaded({ profile }: { profile: Profile }) {
  const { messages, conventions, collection, guidanceEnabled, agents, roles } = profile;
  const hasProfile = messages > 0 || conventions.length > 0;

  function conventionSection(title: string, hint: string, ...states: Convention["state"][]) {
    const listed = conventions.filter(({ state }) => states.includes(state));
    return (
      listed.length > 0 && (
        <Section title={title} amount={listed.length} hint={hint}>
          <PagedList items={listed} pageSize={8}>
            {(each) => <ConventionRow key={each.id} convention={each} roles={roles} />}
          </PagedList>
        </Section>
      )
    );
  }

  return (
    <>
      {!hasProfile && (
        <Empty title="There is no profile yet" action={!collection.enabled && <SettingsLink />}>
          {collection.enabled
            ? "Kiki has read no message from a person so far."
            : "Switch signals on to have Kiki read Slack, or push a Slack export with kiki-collector."}
        </Empty>
      )}
      {hasProfile && !guidanceEnabled && (
        <Notice tone="neutral" title="Guidance is off" action={<SettingsLink />}>
          <p>You can review conventions and read each text, but no agent gets any of it.</p>
        </Notice>
      )}
      {conventionSection(
        "Conventions to review",
        "People stated these as rules in Slack. No agent is told one until you approve it.",
        "candidate",
      )}
      {conventionSection("Approved conventions", "These go into the guidance.", "approved")}
      {messages > 0 && <CompanyProfile profile={profile} />}
      {(hasProfile || guidanceEnabled) && agents.length > 0 && <Agents agents={agents} />}
      {collection.enabled && <Sources collection={collection} />}
      {conventionSection("Set aside", "No agent is told these.", "dismissed", "withdrawn")}
    </>
  );
}
