//! Asking the PO agent for proposals, and taking in its answer.

use kiki_core::{
    api::proposals::AnalysisStarted,
    errand::{Addressee, Errand, NotAdopted, Phase, Purpose::Analysis, Remark},
    proposals::{
        Ledger,
        asking::Way,
        prompt::{self, Brief},
        view, wording,
    },
    settings::about,
    time::Instant,
};
use kiki_wit::{context, hooks::Request, projects::Project, proposing::AnalysisDraft, tracker};

use super::{
    desk::{self, Desk},
    remark,
    thread::Threads,
};
use crate::{
    Failure, Session,
    errand::{self, Asked},
    exchange::{Answer, board_member, member_name, reply},
    failure::CouldNot,
    slack::Gateway,
    store::Stored,
};

const INVOKE_REASON: &str = "kiki: proposal: look for maintenance, as the message describes";

/// The `maintenance` job.
pub fn maintenance(session: &Session, manual: bool) -> Result<(), Failure> {
    let Some(mut desk) = Desk::open(session)? else { return Ok(()) };
    if let Some(last) = &mut desk.ledger.analysis {
        // After the clock is set back, the wait is one period and not the length of the jump.
        last.at = last.at.min(session.now);
        if !manual && session.now < last.next_at(desk.settings.every) {
            return desk.ledger.save();
        }
    }
    let started = desk.analyse();
    match desk.close().and(started) {
        // No room, or a setting to fix: the status says so, and the analysis stays due.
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
    let who = wording::signed(&member_name(request)?, board_member(request)?);
    let mut desk = Desk::open_for_route(session)?;
    desk.follow_tracker()?;
    let started = desk.analyse();
    let started = desk.close().and(started)?;
    let _ = tracker::log_activity(None, &format!("{who} asked Kiki for a maintenance analysis."));
    reply(200, &started)
}

/// Catches up with the latest analysis's issue, and closes every one that is not being answered.
pub fn follow_issue(ledger: &mut Stored<Ledger>, now: Instant) -> Result<(), Failure> {
    let Some(analysis) = ledger.analysis.as_mut().filter(|it| it.uses_an_issue()) else {
        return Ok(());
    };
    let to_close = errand::follow_issue(analysis, Analysis, now)?;
    ledger.save()?;
    errand::close(&to_close, Analysis)
}

impl Desk<'_> {
    /// Adopts what the PO agent has offered, and sees the analysis to its end. Its state is read
    /// first, so that an issue created as it ends is not missed.
    pub(super) fn follow_analysis(&mut self) -> Result<(), Failure> {
        let closed = follow_issue(&mut self.ledger, self.session.now);
        let Some(analysis) = self.ledger.analysis.clone() else { return closed };
        if let Phase::Running(id) = &analysis.phase {
            let runs = tracker::runs(std::slice::from_ref(id));
            let run = runs.could_not("read the analysis's run")?.pop().map(|billed| billed.run);
            let left = self.adopt_from_run(id);
            self.note_refusals(left)?;
            let now = self.session.now;
            self.ledger.analysis.iter_mut().for_each(|it| it.follow_run(run.as_ref(), now));
        } else if let Some(issue) = &analysis.issue
            && analysis.takes_offers(self.session.now)
        {
            let left = self.adopt_from_issue(issue);
            self.note_refusals(left)?;
            self.report_on_issue()?;
        }
        self.ledger.save().and(closed)
    }

    fn note_refusals(&mut self, left: Result<Vec<NotAdopted>, Failure>) -> Result<(), Failure> {
        let Some(analysis) = &mut self.ledger.analysis else { return Ok(()) };
        match left {
            // A setting to fix, or a failure that never ends, must not hold up every later analysis.
            Err(failure) if failure.status == 409 || analysis.is_overdue(self.session.now) => {
                analysis.could_not_read_offers(failure.message);
            }
            left => analysis.refuse(left?),
        }
        Ok(())
    }

    fn report_on_issue(&mut self) -> Result<(), Failure> {
        let Some(analysis @ Errand { issue: Some(issue), .. }) = &self.ledger.analysis else {
            return Ok(());
        };
        if issue.ended_at.is_none() || issue.report == Remark::Made {
            return Ok(());
        }
        let body = view::report(&self.ledger, analysis, &desk::visible(&self.ledger)?);
        let id = issue.id.clone();
        let ledger = &mut self.ledger;
        remark::make(
            ledger,
            &|it| Some(&mut it.analysis.as_mut()?.issue.as_mut()?.report),
            &id,
            &body,
        )
    }

    fn analyse(&mut self) -> Result<AnalysisStarted, Failure> {
        self.follow_analysis()?;
        if self.ledger.analysis.as_ref().is_some_and(Errand::is_under_way) {
            return Err(Failure::new(409, "The last analysis is still running."));
        }
        let room = self.ledger.room(self.settings.max_open);
        if room == 0 {
            let full = "that many proposals wait, so Kiki spends no run. Decide one first.";
            return Err(Failure::new(409, about("proposals.maxOpen", full)));
        }
        let (agent, target) = (self.po_agent_that_can_run()?, self.target()?);
        let way = self.way_to_ask(agent, &target)?.way;
        let marked = self.read_marked()?;
        desk::follow(&mut self.ledger, self.session.now, &|_| true)?;
        // Reasons are worth having, but not worth going without an analysis.
        let gateway = Gateway::open(self.session).ok().flatten();
        if let Some(mut threads) = Threads::open(self, gateway.as_ref()) {
            threads.read_late_reasons();
        }
        let (company, project) = (&context::company_id(), &target.project.name);
        let request =
            prompt::write(&Brief { company, project, way: &way, room }, &marked, &self.ledger);
        match way {
            Way::Invoke { .. } => self.invoke(&agent.id, &request),
            Way::Issue(to) => self.ask_through_issue(to, &target.project, &request),
        }
    }

    fn invoke(&mut self, agent: &str, request: &str) -> Result<AnalysisStarted, Failure> {
        let now = self.session.now;
        let run = errand::invoke((agent, request, INVOKE_REASON), now, &mut |it| self.keep(it))?;
        Ok(AnalysisStarted { run_id: Some(run.could_not("start the PO agent")?), issue_id: None })
    }

    fn ask_through_issue(
        &mut self,
        to: Addressee,
        project: &Project,
        request: &str,
    ) -> Result<AnalysisStarted, Failure> {
        let (agent, reason) = (to.agent.clone(), prompt::wake_reason(request));
        let analysis = Errand::begin(self.session.now, Phase::Creating(to));
        let draft = AnalysisDraft {
            title: prompt::title(&project.name),
            description: request.into(),
            project: Some(project.id.clone()),
            agent,
            mark: analysis.mark(Analysis),
        };
        match errand::ask_through_issue(analysis, Analysis, &draft, &reason, &mut |it| {
            self.keep(it)
        })? {
            Asked::Woken { issue, run } => {
                Ok(AnalysisStarted { run_id: run, issue_id: Some(issue) })
            }
            Asked::NoIssue(error) => Err(error).could_not("create the analysis issue"),
            Asked::NotWoken(why) => {
                self.follow_analysis()?;
                Err(Failure::new(503, format!("Kiki could not start the PO agent: {why}.")))
            }
        }
    }

    fn keep(&mut self, analysis: &Errand) -> Result<(), Failure> {
        self.ledger.analysis = Some(analysis.clone());
        self.ledger.save()
    }
}
