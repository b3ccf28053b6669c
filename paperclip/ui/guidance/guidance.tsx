/** The Guidance view: candidates to review, what each agent is told, and the profile behind it. */

import type { Convention } from "../api/Convention.ts";
import type { ConventionList } from "../api/ConventionList.ts";
import type { Profile } from "../api/Profile.ts";
import { usePages } from "../data/pages.ts";
import type { Pages } from "../data/pages.ts";
import { SELDOM } from "../data/resource.ts";
import { count } from "../format.ts";
import { Button, IfMayAct, WhoCan } from "../kit/button.tsx";
import { useInlineForm } from "../kit/inline-form.tsx";
import { Await, Empty, Notice, Section } from "../kit/layout.tsx";
import { ChangeInSettings } from "../kit/links.tsx";
import { RouteList } from "../kit/paged-list.tsx";
import { Agents } from "./agents.tsx";
import { Comments, useComments } from "./comments.tsx";
import { ConventionRow } from "./convention.tsx";
import { useOverview } from "./overview.ts";
import { Channels, CompanyProfile } from "./profile.tsx";
import { RuleForm } from "./rule-form.tsx";

type Conventions = Pages<Convention>;

const useList = (list: ConventionList) => usePages<Convention>("/conventions", 8, { list }, SELDOM);
const totalOf = ({ data }: Pages<unknown>) => data?.total ?? 0;

export function Guidance() {
  return <Await loaded={useOverview()}>{(profile) => <Loaded profile={profile} />}</Await>;
}

function Loaded({ profile }: { profile: Profile }) {
  const { messages, collection, guidanceEnabled, learnsFromComments, agents } = profile;
  const [strong, weak] = [useList("review"), useList("more")];
  const [approved, setAside] = [useList("approved"), useList("set-aside")];
  const lists = [strong, weak, approved, setAside];
  const hasProfile = messages > 0 || lists.some((list) => totalOf(list) > 0);
  const hasNothing = !hasProfile && !learnsFromComments && lists.every(({ data }) => data);
  const comments = useComments();
  // A list that came late would move the buttons below it.
  const awaited = [...lists, comments].find(({ data, error }) => !data && !error);
  if (awaited) return <Await<unknown> loaded={awaited}>{() => null}</Await>;
  return (
    <>
      {hasNothing && (
        <Empty
          title="Kiki has learnt nothing yet"
          action={!collection.enabled && <ChangeInSettings />}
        >
          {collection.enabled
            ? "When a person states a rule, it appears here for review."
            : "It learns with “Learn from comments”, which needs no Slack, or with “Read Slack history”. Both are off."}
        </Empty>
      )}
      {hasProfile && !guidanceEnabled && (
        <Notice tone="neutral" title="Guidance is off" action={<ChangeInSettings />}>
          <p>Candidates can be reviewed and each text read, but no agent gets any of it.</p>
        </Notice>
      )}
      <WhoCan to="write, approve and withdraw rules" />
      <ToReview strong={strong} weak={weak} />
      {learnsFromComments && <Comments pages={comments} />}
      <Approved pages={approved} />
      {(hasProfile || guidanceEnabled) && agents.length > 0 && <Agents agents={agents} />}
      {messages > 0 && <CompanyProfile profile={profile} />}
      {collection.enabled && <Channels collection={collection} />}
      {totalOf(setAside) > 0 && (
        <Section title="Set aside" amount={totalOf(setAside)} hint="No agent is told these.">
          <List pages={setAside} />
        </Section>
      )}
    </>
  );
}

function List({ pages }: { pages: Conventions }) {
  return (
    <Await loaded={pages}>
      {({ total }) =>
        total > 0 && (
          <RouteList pages={pages}>
            {(each) => <ConventionRow key={each.id} convention={each} />}
          </RouteList>
        )
      }
    </Await>
  );
}

function ToReview({ strong, weak }: { strong: Conventions; weak: Conventions }) {
  const hint = "People stated these as rules. No agent is told one until it is approved.";
  if (totalOf(strong) + totalOf(weak) === 0 && !strong.error) return null;
  return (
    <Section
      title="Candidates to review"
      amount={totalOf(strong)}
      hint={strong.data?.total === 0 ? "Nothing awaits review." : hint}
    >
      <List pages={strong} />
      {totalOf(weak) > 0 && (
        <details className="kiki-fold kiki-more">
          <summary>More: {count(totalOf(weak), "less likely candidate")}</summary>
          <List pages={weak} />
        </details>
      )}
    </Section>
  );
}

function Approved({ pages }: { pages: Conventions }) {
  const form = useInlineForm();
  const write = (
    <IfMayAct>
      <Button {...form.opener}>Write a rule…</Button>
    </IfMayAct>
  );
  return (
    <Section
      title="Approved rules"
      amount={totalOf(pages)}
      hint={
        pages.data?.total === 0 ? "There are none yet." : "Each goes to every agent of its roles."
      }
      action={write}
    >
      {form.isOpen && (
        <div className="kiki-card">
          <RuleForm
            submit="Add and approve"
            close={form.close}
            toAsk={(body) => ({ path: "/conventions/write", body, done: "Added the rule" })}
          />
        </div>
      )}
      <List pages={pages} />
    </Section>
  );
}
