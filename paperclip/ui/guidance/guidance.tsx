/** The Guidance view: conventions to review, what each agent is told, and the profile behind it. */

import type { Convention } from "../api/Convention.ts";
import type { Profile } from "../api/Profile.ts";
import { SELDOM, useRoute } from "../data/resource.ts";
import { count } from "../format.ts";
import { Button, IfMayAct } from "../kit/button.tsx";
import { useInlineForm } from "../kit/inline-form.tsx";
import { Await, Empty, Notice, Section } from "../kit/layout.tsx";
import { SettingsLink } from "../kit/links.tsx";
import { PagedList } from "../kit/paged-list.tsx";
import { Agents } from "./agents.tsx";
import { ConventionRow } from "./convention.tsx";
import { Channels, CompanyProfile } from "./profile.tsx";
import { RuleForm } from "./rule-form.tsx";

export function Guidance() {
  const loaded = useRoute<Profile>("/profile", SELDOM);
  return <Await loaded={loaded}>{(profile) => <Loaded profile={profile} />}</Await>;
}

function Loaded({ profile }: { profile: Profile }) {
  const { messages, conventions, collection, guidanceEnabled, agents } = profile;
  const hasProfile = messages > 0 || conventions.length > 0;
  const isLearning = collection.enabled || profile.learnsFromComments;
  const setAside = conventions.filter(({ state }) => ["dismissed", "withdrawn"].includes(state));
  return (
    <>
      {!hasProfile && (
        <Empty title="Kiki has learnt nothing yet" action={!isLearning && <SettingsLink />}>
          {isLearning
            ? "When a person states a rule, it appears here for review."
            : "Switch on “Learn from comments”, which needs no Slack, or “Read Slack history”. You can also write a rule yourself."}
        </Empty>
      )}
      {hasProfile && !guidanceEnabled && (
        <Notice tone="neutral" title="Guidance is off" action={<SettingsLink />}>
          <p>You can review conventions and read each text, but no agent gets any of it.</p>
        </Notice>
      )}
      <ToReview profile={profile} />
      <Approved profile={profile} />
      {(hasProfile || guidanceEnabled) && agents.length > 0 && <Agents agents={agents} />}
      {messages > 0 && <CompanyProfile profile={profile} />}
      {collection.enabled && <Channels collection={collection} />}
      {setAside.length > 0 && (
        <Section title="Set aside" amount={setAside.length} hint="No agent is told these.">
          <List conventions={setAside} profile={profile} />
        </Section>
      )}
    </>
  );
}

function List({ conventions, profile }: { conventions: Convention[]; profile: Profile }) {
  return (
    conventions.length > 0 && (
      <PagedList items={conventions} pageSize={8}>
        {(each) => <ConventionRow key={each.id} convention={each} profile={profile} />}
      </PagedList>
    )
  );
}

function ToReview({ profile }: { profile: Profile }) {
  const candidates = profile.conventions.filter(({ state }) => state === "candidate");
  const strong = candidates.filter(({ weak }) => !weak);
  const weak = candidates.filter(({ weak }) => weak);
  const hint = "People stated these as rules. No agent is told one until you approve it.";
  return (
    candidates.length > 0 && (
      <Section
        title="Conventions to review"
        amount={strong.length}
        hint={strong.length > 0 ? hint : "Nothing awaits review."}
      >
        <List conventions={strong} profile={profile} />
        {weak.length > 0 && (
          <details className="kiki-fold kiki-more">
            <summary>More: {count(weak.length, "less likely candidate")}</summary>
            <List conventions={weak} profile={profile} />
          </details>
        )}
      </Section>
    )
  );
}

function Approved({ profile }: { profile: Profile }) {
  const form = useInlineForm();
  const approved = profile.conventions.filter(({ state }) => state === "approved");
  const needsALook = (each: Convention) => each.repeatedSinceApproval + each.similarTo.length;
  const write = (
    <IfMayAct>
      <Button {...form.opener}>Write a rule…</Button>
    </IfMayAct>
  );
  return (
    <Section
      title="Approved conventions"
      amount={approved.length}
      hint={approved.length > 0 ? "Each goes to every agent of its roles." : "There are none yet."}
      action={write}
    >
      {form.isOpen && (
        <div className="kiki-card">
          <RuleForm
            roles={profile.roles}
            submit="Add and approve"
            close={form.close}
            toAsk={(body) => ({ path: "/conventions/write", body, done: "Added the convention" })}
          />
        </div>
      )}
      <List
        conventions={approved.toSorted((a, b) => needsALook(b) - needsALook(a))}
        profile={profile}
      />
    </Section>
  );
}
