//! The `maintenance` job: asks the PO agent for proposals when that is due.

use kiki_core::proposals::{
    analysis::{Analysis, Phase},
    prompt::{self, Brief},
};
use kiki_wit::{agents, context, hooks::Request, tracker, types::HostError};
use serde_json::json;

use super::{Desk, thread::Threads};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, reply},
    failure::{Attempt, describe},
    slack::Gateway,
};

const REASON: &str = "kiki: maintenance analysis";

pub fn maintenance(session: &Session, manual: bool) -> Result<(), Failure> {
    let Some(mut desk) = Desk::open(session)? else { return Ok(()) };
    if let Some(last) = &mut desk.ledger.analysis {
        // After the clock is set back, the wait is one period and not the length of the jump.
        last.at = last.at.min(session.now);
        if !manual && session.now < last.next_at(desk.settings.every) {
            return desk.ledger.save();
        }
    }
    match desk.analyse() {
        // No room, or a setting to mend: the status says so, and the analysis stays due.
        Err(Failure { status: 409, message }) => {
            if manual {
                context::log(&message);
            }
            Ok(())
        }
        started => started.map(drop),
    }
}

/// `POST /proposals/analyse`
pub fn analyse_now(session: &Session, request: &Request) -> Answer {
    let user = board_member(request)?;
    let mut desk = Desk::open_for_route(session)?;
    desk.follow_tracker()?;
    let run = desk.analyse();
    let run = desk.close().and(run)?;
    let _ = tracker::log_activity(None, &format!("{user} asked Kiki for a maintenance analysis."));
    reply(200, &json!({ "runId": run }))
}

impl Desk<'_> {
    /// While the PO agent's run lasts, adopts the issues that it creates.
    pub(super) fn follow_analysis(&mut self) -> Result<(), Failure> {
        let Some(mut analysis) = self.ledger.analysis.clone() else { return Ok(()) };
        let Some(id) = analysis.run().map(str::to_owned) else { return Ok(()) };
        // The run is read first, so that an issue created as it ends is not missed.
        let runs = tracker::runs(std::slice::from_ref(&id)).could_not("read the analysis's run")?;
        analysis.not_adopted = match self.adopt(&id) {
            // A setting to mend, or a refusal that never ends, must not hold up every later analysis.
            Err(failure) if failure.status == 409 || analysis.is_overdue(self.session.now) => {
                vec![failure.message]
            }
            left => left?,
        };
        analysis.follow(runs.first().map(|billed| &billed.run), self.session.now);
        self.ledger.analysis = Some(analysis);
        self.ledger.save()
    }

    /// Returns the run's id.
    fn analyse(&mut self) -> Result<String, Failure> {
        self.follow_analysis()?;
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
