//! Checks an `expect` step against the world, the journal and the status route.

use std::fmt::Display;

use serde_json::Value;

use super::{Replay, items};
use crate::bindings::tracker::Party;
use crate::journal::{Entry, Fact};
use crate::scenario::{Count, Expect, Medium, NOBODY, PERSON};

#[derive(Default)]
struct Findings {
    met: Vec<String>,
    unmet: Vec<String>,
}

impl Findings {
    fn note(&mut self, holds: bool, name: &str, wanted: impl Display, found: impl Display) {
        if holds {
            self.met.push(format!("{name} = {found}"));
        } else {
            self.unmet.push(format!("expected {name} = {wanted}, found {found}"));
        }
    }

    fn equal(&mut self, name: &str, wanted: Option<impl Display>, found: impl Display) {
        let Some(wanted) = wanted else { return };
        self.note(wanted.to_string() == found.to_string(), name, wanted, found);
    }

    fn count(&mut self, name: &str, wanted: Option<Count>, found: impl FnOnce() -> u64) {
        let Some(wanted) = wanted else { return };
        let found = found();
        self.note(wanted.admits(found), name, wanted, found);
    }
}

impl Replay<'_> {
    pub(super) fn expect(&mut self, step: usize, expect: &Expect) {
        let needs_status = expect.cause.is_some()
            || expect.proposal.is_some()
            || expect.non_responses.or(expect.incidents).or(expect.problems).is_some()
            || expect.says.keys().chain(expect.never_says.keys()).any(|it| *it == Medium::Problem);
        let status = if needs_status { self.status() } else { Value::Null };
        let mut findings = Findings::default();
        if needs_status && !status["problems"].is_array() {
            findings.unmet.push(format!("the status route answered {status}"));
        }
        self.check_world(expect, &mut findings);
        check_status(expect, &status, &mut findings);
        self.check_totals(expect, &mut findings);
        self.check_words(expect, &status, &mut findings);
        self.judge(step, expect.issue.as_deref(), findings.met.join(", "), findings.unmet);
    }

    fn check_world(&self, expect: &Expect, findings: &mut Findings) {
        let world = &self.world;
        let issue = expect.issue.as_ref().and_then(|id| world.issues.find(id));
        let row = issue.map(|number| &world.issues[number].row);
        findings.equal("exists", expect.exists, row.is_some());
        let status = row.map_or("no such issue".into(), |row| row.status.to_string());
        findings.equal("status", expect.status, status);
        let assignee = row.map_or("no such issue", |row| match &row.assignee {
            Some(Party::Agent(id)) => id,
            Some(Party::Person(_)) => PERSON,
            None => NOBODY,
        });
        findings.equal("assignee", expect.assignee.as_ref(), assignee);
        for (key, wanted) in &expect.overrides {
            let found = issue.and_then(|number| world.issues[number].override_of(key));
            findings.equal(&format!("override {key}"), Some(wanted), found.unwrap_or(NOBODY));
        }
        let live_runs = || issue.map_or(0, |number| world.issues[number].live_runs.len() as u64);
        findings.count("liveRuns", expect.live_runs, live_runs);
        let quoted = |text: &String| format!("{text:?}");
        let instructions = self.instructions(expect).first().map_or(NOBODY.into(), quoted);
        findings.equal("instructions", expect.instructions.as_ref().map(quoted), instructions);
        let agent = expect.agent.as_ref().and_then(|id| self.world.agents.get(id));
        let former = agent.and_then(|agent| agent.former_instructions.last());
        let former = former.map_or(NOBODY.into(), |it| quoted(&String::from_utf8_lossy(it).into()));
        findings.equal(
            "formerInstructions",
            expect.former_instructions.as_ref().map(quoted),
            former,
        );
        for (key, wanted) in &expect.stored {
            let found = world.store.get(key).map_or(NOBODY.into(), quoted);
            findings.equal(&format!("stored {key}"), Some(quoted(wanted)), found);
        }
    }

    fn instructions(&self, expect: &Expect) -> Vec<String> {
        let agents = self.world.agents.values();
        let chosen = agents.filter(|it| expect.agent.as_ref().is_none_or(|id| *id == it.row.id));
        let files = chosen.filter_map(|agent| agent.instructions.as_ref());
        files.map(|bytes| String::from_utf8_lossy(bytes).into()).collect()
    }

    /// What has happened so far to the step's issue and agent, or to the company.
    fn facts(&self, expect: &Expect) -> impl Iterator<Item = &Fact> {
        let has_agent = |entry: &Entry, id: &String| match &entry.fact {
            Fact::Invoked { agent, .. } | Fact::WroteInstructions { agent } => agent == id,
            Fact::RunStarted { agent, .. } => agent == id,
            _ => entry.issue.as_ref().is_none_or(|issue| issue.agent() == Some(id)),
        };
        let entries = self.world.journal.iter().filter(move |entry| {
            let is_company_wide = matches!(entry.fact, Fact::Logged { .. } | Fact::HookFailed);
            (is_company_wide || expect.issue.as_ref().is_none_or(|id| entry.concerns(id)))
                && expect.agent.as_ref().is_none_or(|id| has_agent(entry, id))
        });
        entries.map(|entry| &entry.fact)
    }

    fn check_totals(&self, expect: &Expect, findings: &mut Findings) {
        let mut total = |name, wanted, counts: fn(&Fact) -> bool| {
            findings
                .count(name, wanted, || self.facts(expect).filter(|it| counts(it)).count() as u64);
        };
        total("wakes", expect.wakes, |it| matches!(it, Fact::Woke { .. }));
        total("comments", expect.comments, |it| {
            matches!(it, Fact::Commented { .. } | Fact::CommentedAs { .. })
        });
        total("posts", expect.posts, |it| matches!(it, Fact::Posted(it) if it.thread.is_none()));
        total(
            "replies",
            expect.replies,
            |it| matches!(it, Fact::Posted(it) if it.thread.is_some()),
        );
        total("edits", expect.edits, |it| matches!(it, Fact::Edited(_)));
        total("notices", expect.notices, |it| matches!(it, Fact::Notified { .. }));
        total("activity", expect.activity, |it| matches!(it, Fact::LoggedActivity { .. }));
        total("updates", expect.updates, |it| matches!(it, Fact::Updated { .. }));
        total("created", expect.created, |it| matches!(it, Fact::Created { .. }));
        total("invokes", expect.invokes, |it| matches!(it, Fact::Invoked { .. }));
        total("runs", expect.runs, |it| matches!(it, Fact::RunStarted { .. }));
        total("failedHooks", expect.failed_hooks, |it| matches!(it, Fact::HookFailed));
        let writes = |fact: &Fact| matches!(fact, Fact::WroteInstructions { .. });
        total("instructionWrites", expect.instruction_writes, writes);
        findings.count("slackCalls", expect.slack_calls, || self.world.slack_calls);
    }

    fn check_words(&self, expect: &Expect, status: &Value, findings: &mut Findings) {
        for (wanted, phrases) in [(true, &expect.says), (false, &expect.never_says)] {
            for (medium, phrases) in phrases {
                let texts: Vec<String> = match medium {
                    Medium::Instructions => self.instructions(expect),
                    Medium::Problem => items(status, "problems").map(plain).collect(),
                    _ => self.facts(expect).filter_map(|it| words(it, *medium).cloned()).collect(),
                };
                let medium = format!("{medium:?}").to_lowercase();
                for phrase in phrases.as_slice() {
                    let which = if wanted { "some" } else { "no" };
                    let claim = format!("{which} {medium} says {phrase:?}");
                    if texts.iter().any(|text| text.contains(phrase)) == wanted {
                        findings.met.push(claim);
                    } else {
                        findings.unmet.push(format!("expected that {claim}, found {texts:?}"));
                    }
                }
            }
        }
    }
}

fn check_status(expect: &Expect, status: &Value, findings: &mut Findings) {
    let id = expect.issue.as_deref();
    let entry = |list| items(status, list).find(|entry| entry["issueId"].as_str() == id);
    let field = |list, name| entry(list).map_or(&Value::Null, |entry| &entry[name]);
    findings.equal("cause", expect.cause, field("stalls", "cause").as_str().unwrap_or(NOBODY));
    let state = field("proposals", "state").as_str().unwrap_or(NOBODY);
    findings.equal("proposal", expect.proposal.as_ref(), state);
    let non_responses = || field("stalls", "nonResponses").as_u64().unwrap_or(0);
    findings.count("nonResponses", expect.non_responses, non_responses);
    let names =
        |incident: &&Value| id.is_none_or(|id| items(incident, "issueIds").any(|it| it == id));
    let incidents = || items(status, "incidents").filter(names).count() as u64;
    findings.count("incidents", expect.incidents, incidents);
    findings.count("problems", expect.problems, || items(status, "problems").count() as u64);
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn words(fact: &Fact, medium: Medium) -> Option<&String> {
    match (medium, fact) {
        (Medium::Comment, Fact::Commented { body: text } | Fact::CommentedAs { body: text })
        | (Medium::Wake, Fact::Woke { reason: text, .. })
        | (Medium::Notice, Fact::Notified { text })
        | (Medium::Activity, Fact::LoggedActivity { message: text })
        | (Medium::Prompt, Fact::Invoked { prompt: text, .. })
        | (Medium::Description, Fact::Created { description: text })
        | (Medium::Log, Fact::Logged { line: text }) => Some(text),
        (Medium::Post | Medium::Reply, Fact::Posted(post) | Fact::Edited(post)) => {
            (post.thread.is_some() == (medium == Medium::Reply)).then_some(&post.text)
        }
        _ => None,
    }
}
