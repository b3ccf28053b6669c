//! Every id that a scenario uses must be one that it brings in.

use std::collections::HashSet;

use super::mistake::{Checked, require};
use super::{ANALYSIS, AgentEdit, HOST, IssueEdit, NOBODY, PERSON, Scenario, Step};
use crate::time::Span;

/// The ids that the scenario brings in at any time.
pub struct Known<'a> {
    pub agents: HashSet<&'a str>,
    pub issues: HashSet<&'a str>,
    messages: HashSet<&'a str>,
}

impl<'a> Known<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        let steps = || scenario.steps.iter();
        let agents = scenario.agents.iter().chain(steps().flat_map(|step| step.agent.as_deref()));
        let issues = scenario.issues.iter().chain(steps().flat_map(|step| step.issue.as_deref()));
        let proposed = steps().filter_map(|step| step.propose.as_ref()?.id.as_deref());
        Known {
            agents: agents.map(|agent| agent.id.as_str()).collect(),
            issues: issues.map(|issue| issue.id.as_str()).chain(proposed).collect(),
            messages: steps().filter_map(|step| step.message.as_ref()?.id.as_deref()).collect(),
        }
    }

    fn issue(&self, place: &str, key: &str, id: Option<&String>) -> Checked {
        let Some(id) = id else { return Ok(()) };
        let known = self.issues.contains(id.as_str()) || id.starts_with(ANALYSIS);
        require(known, place, key, format_args!("unknown issue `{id}`"))
    }

    /// An agent's id, or one of `words`.
    fn agent(&self, place: &str, key: &str, id: Option<&String>, words: &[&str]) -> Checked {
        let Some(id) = id else { return Ok(()) };
        let known = self.agents.contains(id.as_str()) || words.contains(&id.as_str());
        require(known, place, key, format_args!("unknown agent `{id}`"))
    }

    pub fn check_agent(&self, place: &str, agent: &AgentEdit) -> Checked {
        let usable = !["", PERSON, HOST, NOBODY].contains(&agent.id.as_str());
        require(usable, place, "id", format_args!("`{}` cannot be an agent's id", agent.id))?;
        require(agent.retry_in != Some(Span(0)), place, "retryIn", "`retryIn` must be above zero")?;
        self.agent(place, "passesTo", agent.passes_to.as_ref(), &[])?;
        self.agent(place, "reportsTo", agent.reports_to.as_ref(), &[NOBODY])
    }

    pub fn check_issue(&self, place: &str, issue: &IssueEdit) -> Checked {
        require(!issue.id.is_empty(), place, "id", "an issue's id cannot be empty")?;
        self.agent(place, "assignee", issue.assignee.as_ref(), &[PERSON, NOBODY])?;
        self.agent(place, "reviewer", issue.reviewer.as_ref(), &[PERSON, NOBODY])?;
        self.agent(place, "by", issue.by.as_ref(), &[PERSON, HOST])?;
        self.agent(place, "filedBy", issue.filed_by.as_ref(), &[NOBODY])?;
        self.issue(place, "parent", issue.parent.as_ref())?;
        let mut blockers = issue.blocked_by.iter().flatten().enumerate();
        blockers.try_for_each(|(n, id)| self.issue(place, &format!("blockedBy.{n}"), Some(id)))
    }

    pub fn check_step(&self, place: &str, step: &Step) -> Checked {
        if let Some(agent) = &step.agent {
            self.check_agent(&format!("{place}.agent"), agent)?;
        }
        if let Some(issue) = &step.issue {
            self.check_issue(&format!("{place}.issue"), issue)?;
        }
        for (key, id) in [
            ("comment.issue", step.comment.as_ref().map(|it| &it.issue)),
            ("work.issue", step.work.as_ref().map(|it| &it.issue)),
            ("run.issue", step.run.as_ref().and_then(|it| it.issue.as_ref())),
            ("stop.issue", step.stop.as_ref().map(|it| &it.issue)),
            ("message.issue", step.message.as_ref().and_then(|it| it.issue.as_ref())),
            ("react.issue", step.react.as_ref().map(|it| &it.issue)),
            ("deletePost.issue", step.delete_post.as_ref().map(|it| &it.issue)),
            ("liveWake.issue", step.live_wake.as_ref().map(|it| &it.issue)),
            ("press.issue", step.press.as_ref().map(|it| &it.issue)),
            ("expect.issue", step.expect.as_ref().and_then(|it| it.issue.as_ref())),
        ] {
            self.issue(place, key, id)?;
        }
        let expect = step.expect.as_ref();
        for (key, id, words) in [
            ("comment.by", step.comment.as_ref().map(|it| &it.by), &[PERSON, HOST][..]),
            ("work.by", step.work.as_ref().map(|it| &it.by), &[PERSON]),
            ("run.agent", step.run.as_ref().map(|it| &it.agent), &[]),
            ("propose.by", step.propose.as_ref().map(|it| &it.by), &[PERSON]),
            ("request.by", step.request.as_ref().map(|it| &it.by), &[PERSON]),
            ("press.by", step.press.as_ref().map(|it| &it.by), &[PERSON]),
            ("press.agent", step.press.as_ref().map(|it| &it.agent), &[]),
            ("expect.assignee", expect.map(|it| &it.assignee), &[PERSON, NOBODY]),
            ("expect.agent", expect.map(|it| &it.agent), &[]),
        ] {
            self.agent(place, key, id.and_then(Option::as_ref), words)?;
        }
        let Some(id) = step.message.as_ref().and_then(|it| it.reply_to.as_deref()) else {
            return Ok(());
        };
        let cause = format_args!("unknown message `{id}`");
        require(self.messages.contains(id), place, "message.replyTo", cause)
    }
}
