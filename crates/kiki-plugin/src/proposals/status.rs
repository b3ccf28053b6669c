//! The proposals' part of `GET /status`.

use kiki_core::{
    health::{Feature, Health},
    proposals::{Hitch, Ledger, State, analysis::Phase, assignable, view, vote, wording},
    text::one_line,
};

use super::{Desk, target::Target};
use crate::{Failure, Session, slack::Gateway, status::Status, store::Stored};

type Line = (Health, String);

pub fn report(session: &Session, status: &mut Status) -> Result<(), Failure> {
    status.set("analysis", &());
    // Slack's own checks say so if its document cannot be read.
    let gateway = Gateway::open(session).ok().flatten();
    let ledger = Stored::<Ledger>::load()?;
    let slack_url = gateway.as_ref().and_then(Gateway::workspace_url);
    status.set("proposals", &view::proposals(&ledger, slack_url.as_deref()));
    let lines = match &session.settings.proposals {
        Ok(settings) if settings.enabled => {
            status.set("analysis", &view::analysis(&ledger, settings));
            Desk::new(session, settings, ledger).checklist(gateway.as_ref())
        }
        Ok(_) => vec![("Proposals", (Health::Off, "Switched off.".into()))],
        Err(invalid) => vec![("Proposals", (Health::Broken, invalid.to_string()))],
    };
    for (name, (state, detail)) in lines {
        status.check(Feature::Proposals.check(name, state, detail));
    }
    Ok(())
}

impl Desk<'_> {
    fn checklist(&self, gateway: Option<&Gateway>) -> Vec<(&'static str, Line)> {
        let project = self.project();
        let mut lines = vec![
            ("PO agent", found(self.po_agent_that_can_run().map(|po| named(&po.name, &po.id)))),
            ("Project", found(project.clone().map(|project| named(&project.name, &project.id)))),
        ];
        if let Ok(project) = project {
            lines.push(("Workspace", found(Target::of(project).map(|target| target.workspace))));
        }
        lines.push(("Channel", self.channel(gateway)));
        let doubtful = vote::doubtful(&self.settings.approvers).next();
        lines.extend(doubtful.map(|entry| {
            let mend = format!(
                "proposals.approvers: {:?} is not a Slack user id. Use Copy member ID in the \
                 person's profile.",
                one_line(entry, 40)
            );
            ("Approvers", (Health::Warning, mend))
        }));
        lines.push(("Assignee", self.assignee()));
        lines.push(("Analysis", self.analysis()));
        for proposal in &self.ledger.proposals {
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
            (Some(_), None) => (Health::Off, "It waits for Slack's settings to be mended.".into()),
            (Some(typed), Some(gateway)) => gateway.channel_check("proposals.channel", typed),
        }
    }

    fn assignee(&self) -> Line {
        let Some(typed) = &self.settings.assignee_agent_id else {
            return (
                Health::Off,
                "None is set, so an approved issue waits in todo for one.".into(),
            );
        };
        let agents = self.session.agents();
        let agent =
            agents.and_then(|all| assignable(typed, all).map_err(|why| Failure::new(409, why)));
        found(agent.map(|agent| named(&agent.name, &agent.id)))
    }

    fn analysis(&self) -> Line {
        let state = match self.ledger.analysis.as_ref().map(|last| &last.phase) {
            None | Some(Phase::Running(_) | Phase::Finished) => Health::Working,
            Some(Phase::Failed(_) | Phase::NotStarted(_) | Phase::Unconfirmed) => Health::Warning,
        };
        (state, view::analysis(&self.ledger, self.settings).detail)
    }
}

fn named(name: &str, id: &str) -> String {
    format!("{name} ({id})")
}

fn found(result: Result<String, Failure>) -> Line {
    result.map_or_else(|failure| (Health::Broken, failure.message), |what| (Health::Working, what))
}
