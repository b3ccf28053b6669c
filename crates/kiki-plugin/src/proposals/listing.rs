//! `GET /proposals`, and the proposals' part of `GET /status`. Neither writes anything.

use kiki_core::{
    api::proposals::{Assignee, Proposals},
    health::{Feature, Health},
    proposals::{
        Ledger, assignable,
        view::{self, Outside},
        why_idle,
    },
};
use kiki_wit::hooks::Request;

use super::desk::{self, Desk};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, reply},
    recovery,
    slack::Gateway,
    status::Status,
    store::Stored,
};

/// It reads the issues, so that a person decides on what they say now.
pub fn answer(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let mut ledger = Stored::<Ledger>::load()?;
    let issues = desk::follow(&mut ledger, session.now, &|_| true)?;
    let (visible, agents) = (&desk::visible(&ledger)?, session.agents()?);
    let slack_url = Gateway::open(session).ok().flatten().and_then(|it| it.workspace_url());
    let mut listed = Proposals {
        proposals: view::proposals(&ledger, &Outside { visible, slack_url: slack_url.as_deref() }),
        analysis: None,
        problem: None,
        shares: ledger.shares(),
        assignees: agents.iter().filter(|it| why_idle(it).is_none()).map(Assignee::from).collect(),
        default_assignee: None,
    };
    for proposal in &mut listed.proposals {
        if let Some(issue) = issues.iter().find(|issue| issue.id == proposal.facts.issue_id) {
            view::add_issue(proposal, issue, agents);
        }
        // Recovery reports its own failure, which is no reason to show nothing here.
        if let Some(work) = proposal.work.as_mut().filter(|work| !work.stage.has_ended())
            && let Ok(Some(stall)) = recovery::stall_of(session, &proposal.facts.issue_id)
        {
            view::add_stall(work, &stall);
        }
    }
    match &session.settings.proposals {
        Ok(settings) if settings.enabled => {
            let typed = settings.assignee_agent_id.as_deref();
            let assignee = typed.and_then(|typed| assignable(typed, agents).ok());
            listed.default_assignee = assignee.map(Assignee::from);
            listed.analysis = Some(view::analysis(&ledger, settings, visible));
            listed.problem =
                Desk::new(session, settings, ledger).readiness().err().map(|it| it.message);
        }
        Ok(_) => {}
        Err(invalid) => listed.problem = Some(invalid.to_string()),
    }
    reply(200, &listed)
}

pub fn report(session: &Session, status: &mut Status) -> Result<(), Failure> {
    status.set("analysis", &());
    // Slack's own checks say so if its document cannot be read.
    let gateway = Gateway::open(session).ok().flatten();
    let ledger = Stored::<Ledger>::load()?;
    let visible = &desk::visible(&ledger)?;
    let slack_url = gateway.as_ref().and_then(Gateway::workspace_url);
    let shown = view::proposals(&ledger, &Outside { visible, slack_url: slack_url.as_deref() });
    status.set("proposals", &Vec::from_iter(shown.iter().map(|each| &each.facts)));
    let lines = match &session.settings.proposals {
        Ok(settings) if settings.enabled => {
            status.set("analysis", &view::analysis(&ledger, settings, visible).facts);
            Desk::new(session, settings, ledger).checklist(gateway.as_ref(), visible)
        }
        Ok(_) => vec![("Proposals", (Health::Off, "Switched off.".into()))],
        Err(invalid) => vec![("Proposals", (Health::Broken, invalid.to_string()))],
    };
    for (name, (state, detail)) in lines {
        status.check(Feature::Proposals.check(name, state, detail));
    }
    Ok(())
}
