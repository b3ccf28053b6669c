//! The `maintenance` job: follows the analysis that is running, and starts the next when it is due.

use kiki_core::proposals::{
    analysis::{Analysis, Phase},
    prompt::{self, Brief},
};
use kiki_wit::{agents, context, hooks::Request, tracker, types::HostError};
use serde_json::json;

use super::{Desk, thread::Threads};
use crate::{
    Failure, Session,
    failure::{Attempt, describe},
    routes::{Answer, board_member, reply},
    slack::Gateway,
};

const REASON: &str = "kiki: maintenance analysis";

pub fn maintenance(session: &Session, manual: bool) -> Result<(), Failure> {
    let Some(mut desk) = Desk::open(session)? else { return Ok(()) };
    let worked = desk.follow_analysis().and_then(|()| {
        let next_at = desk.ledger.analysis.as_ref().map(|last| last.next_at(desk.settings.every));
        let is_due = manual || next_at.is_none_or(|next_at| next_at <= session.now);
        if is_due { desk.analyse().map(drop) } else { Ok(()) }
    });
    match worked {
        // No room, or a setting to mend: the status says so, and the analysis stays due.
        Err(Failure { status: 409, message }) => {
            manual.then(|| context::log(&message));
            Ok(())
        }
        worked => worked,
    }
}

/// `POST /proposals/analyse`
pub fn analyse_now(session: &Session, request: &Request) -> Answer {
    let user = board_member(request)?;
    let mut desk = Desk::open_for_route(session)?;
    desk.follow_tracker()?;
    desk.follow_analysis()?;
    let run = desk.analyse()?;
    let _ = tracker::log_activity(None, &format!("{user} asked Kiki for a maintenance analysis."));
    reply(200, &json!({ "runId": run }))
}

impl Desk<'_> {
    fn follow_analysis(&mut self) -> Result<(), Failure> {
        let Some(mut analysis) = self.ledger.analysis.clone() else { return Ok(()) };
        // After the clock is set back, the wait is one period and not the length of the jump.
        analysis.at = analysis.at.min(self.session.now);
        if let Some(id) = analysis.run().map(str::to_owned) {
            // The run is read first, so that an issue created as it ends is not missed.
            let runs =
                tracker::runs(std::slice::from_ref(&id)).could_not("read the analysis's run")?;
            analysis.not_adopted = self.adopt(&id)?;
            analysis.follow(runs.first().map(|billed| &billed.run), self.session.now);
        }
        self.ledger.analysis = Some(analysis);
        self.ledger.save()
    }

    /// Returns the run's id.
    fn analyse(&mut self) -> Result<String, Failure> {
        if self.ledger.analysis.as_ref().is_some_and(|last| last.run().is_some()) {
            return Err(Failure::new(409, "The last analysis is still running."));
        }
        let room = self.ledger.room(self.settings.max_open);
        if room == 0 {
            let full = "As many proposals wait as proposals.maxOpen allows, so Kiki spends no run. \
                        Decide one first.";
            return Err(Failure::new(409, full));
        }
        let (agent, target) = (self.po_agent_that_can_run()?, self.target()?);
        let marked = self.read_marked()?;
        // Reasons are worth having, but not worth going without an analysis.
        let gateway = Gateway::open(self.session).ok().flatten();
        if let Some(mut threads) = Threads::open(self, gateway.as_ref()) {
            threads.read_late_reasons();
        }
        let (company, project) = (&context::company_id(), &target.project.name);
        let brief = Brief { company, project, workspace: &target.workspace, room };
        let prompt = prompt::write(&brief, &marked, &self.ledger);

        let mut analysis = Analysis::begin(self.session.now);
        self.ledger.analysis = Some(analysis.clone());
        self.ledger.save()?;
        let invoked = agents::invoke(&agent.id, &prompt, REASON);
        analysis.phase = match &invoked {
            Ok(run) => Phase::Running(run.clone()),
            Err(HostError::OutcomeUnknown(_)) => Phase::Unconfirmed,
            Err(error) => Phase::NotStarted(describe(error)),
        };
        self.ledger.analysis = Some(analysis);
        self.ledger.save()?;
        invoked.could_not("start the PO agent")
    }
}
