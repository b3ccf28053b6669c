import type { Company } from "../company.ts";
import type { Settings } from "../settings.ts";
import { agents } from "./agents.ts";
import { comments } from "./comments.ts";
import { context } from "./context.ts";
import { instructions } from "./instructions.ts";
import { people } from "./people.ts";
import { projects } from "./projects.ts";
import { proposing } from "./proposing.ts";
import { withReadAhead } from "./read-ahead.ts";
import { slack } from "./slack.ts";
import { state } from "./state.ts";
import { tracker } from "./tracker/index.ts";
import { webhook } from "./webhook.ts";

/** The imports of one hook, which reads the settings at most once. */
export function importsFor(company: Company) {
  company.forgetColumns();
  let read: Promise<Settings> | undefined;
  const settings = () => (read ??= company.paperclip.config.get(company.id));
  return {
    ...withReadAhead(agents(company), tracker(company)),
    comments: comments(company),
    context: context(company, settings),
    instructions: instructions(company),
    people: people(company),
    projects: projects(company),
    proposing: proposing(company),
    slack: slack(company, settings),
    state: state(company),
    webhook: webhook(company, settings),
  };
}
