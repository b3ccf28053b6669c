//! The proposals' lines in the checklist.

use kiki_core::{
    api::proposals::AnalysisState,
    health::Health,
    proposals::{Hitch, State, asking::Choice, assignable, view, vote, why_idle, wording},
    settings::about,
    text::one_line,
};

use super::{desk::Desk, target::Target};
use crate::{Failure, slack::Gateway};

type Line = (Health, String);

impl Desk<'_> {
    /// How an analysis would be asked for now, or why none could run.
    pub(super) fn readiness(&self) -> Result<Choice, Failure> {
        self.way_to_ask(self.po_agent_that_can_run()?, &self.target()?)
    }

    pub(super) fn checklist(
        &self,
        gateway: Option<&Gateway>,
        visible: &[String],
    ) -> Vec<(&'static str, Line)> {
        let (agent, target) = (self.po_agent_that_can_run(), self.target());
        let project = target.as_ref().map(|it| named(&it.project.name, &it.project.id));
        let mut lines = vec![
            ("PO agent", found(agent.as_ref().map(|po| named(&po.name, &po.id)))),
            ("Project", found(project)),
        ];
        lines.extend(target.as_ref().ok().map(|target| ("Workspace", workspace(target))));
        let choice = agent.and_then(|agent| self.way_to_ask(agent, &target?));
        if let Ok(Choice { why, is_doubtful, .. }) = &choice {
            let state = if *is_doubtful { Health::Warning } else { Health::Working };
            lines.push(("Asking", (state, why.clone())));
        }
        lines.push(("Channel", self.channel(gateway)));
        let doubtful = vote::doubtful(&self.settings.approvers).next();
        lines.extend(doubtful.map(|entry| {
            let fix = format!(
                "{:?} is not a Slack user id. Use Copy member ID in the person's profile.",
                one_line(entry, 40)
            );
            ("Approvers", (Health::Warning, about("proposals.approvers", fix)))
        }));
        lines.push(("Assignee", self.assignee()));
        let cannot_run = choice.err().map(|failure| (Health::Broken, failure.message));
        lines.push(("Analysis", cannot_run.unwrap_or_else(|| self.analysis(visible))));
        for proposal in self.ledger.proposals.iter().filter(|it| visible.contains(&it.issue)) {
            if let State::Pending { hitch: Some(hitch @ Hitch::Tracker(_)), .. } = &proposal.state {
                let detail = format!("{}: {}", proposal.identifier, wording::hitch(hitch));
                lines.push(("Decision", (Health::Warning, detail)));
            }
        }
        lines
    }

    fn channel(&self, gateway: Option<&Gateway>) -> Line {
        match (&self.settings.channel, gateway) {
            (None, _) => {
                (Health::Off, "None is set, so proposals are decided on this page.".into())
            }
            (Some(_), None) => (Health::Off, "It waits for Slack's settings to be fixed.".into()),
            (Some(typed), Some(gateway)) => gateway.channel_check("proposals.channel", typed),
        }
    }

    fn assignee(&self) -> Line {
        let Some(typed) = &self.settings.assignee_agent_id else {
            let detail = "None is set. An approver can pick one on this page; otherwise an \
                          approved issue waits in todo.";
            return (Health::Off, detail.into());
        };
        let agents = self.session.agents().map_err(|failure| failure.message);
        match agents.and_then(|all| assignable(typed, all)).map(|it| (it, why_idle(it))) {
            Ok((agent, None)) => (Health::Working, named(&agent.name, &agent.id)),
            Ok((agent, Some(why))) => {
                let complaint = format!("{} {why}, so approved work will not start.", agent.name);
                (Health::Broken, about("proposals.assigneeAgentId", complaint))
            }
            Err(why) => (Health::Broken, why),
        }
    }

    fn analysis(&self, visible: &[String]) -> Line {
        let facts = view::analysis(&self.ledger, self.settings, visible).facts;
        let all_refused = self.ledger.found_by_analysis() == 0 && !facts.not_adopted.is_empty();
        match facts.state {
            AnalysisState::Failed | AnalysisState::NotStarted | AnalysisState::Unconfirmed => {
                (Health::Warning, facts.detail)
            }
            AnalysisState::Running => (Health::Working, facts.detail),
            _ if facts.room == 0 => {
                (Health::Off, "None runs until a waiting proposal is decided.".into())
            }
            _ if all_refused => {
                let why = "Kiki refused all that the agent offered: the Proposals tab says why.";
                (Health::Warning, format!("{} {why}", facts.detail))
            }
            AnalysisState::Never | AnalysisState::Finished => (Health::Working, facts.detail),
        }
    }
}

fn workspace(target: &Target) -> Line {
    match &target.workspace {
        Some(folder) => (Health::Working, folder.clone()),
        None => (Health::Off, "It is not on this server, so cited paths are not checked.".into()),
    }
}

fn named(name: &str, id: &str) -> String {
    format!("{name} ({id})")
}

fn found(result: Result<String, &Failure>) -> Line {
    match result {
        Ok(what) => (Health::Working, what),
        Err(failure) => (Health::Broken, failure.message.clone()),
    }
}
