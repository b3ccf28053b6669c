//! Pressing a remedy. The page and Slack both reach one through [`press`].

use kiki_core::{
    api::recovery::{MendRequest, Mending, PageReport},
    recovery::{
        attempts::Action,
        diagnosis::{diagnose, troubles_without_issue},
        incidents::group,
        mends::{Mend, Mends, Press, Refusal, Requester},
    },
    report,
};
use kiki_wit::{context, hooks::Request, people, tracker};

use super::{perform::perform, privacy::concealed_reply, survey::Survey, work::Work};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, member_name},
    failure::Attempt,
};

fn refused((status, message): Refusal) -> Failure {
    Failure::new(status, message)
}

pub fn mend(session: &Session, request: &Request) -> Answer {
    let by = Requester::Board { user: board_member(request)?.into(), name: member_name(request)? };
    let MendRequest { incident_id, remedy, text, agent_id, run_outcome, situation } =
        body(request)?;
    let pressed =
        Press { incident: incident_id, remedy, by, text, agent: agent_id, run_outcome, situation };
    concealed_reply(&press(session, pressed)?)
}

/// Succeeds once the remedy is saved. It then does at once what the budget allows.
pub fn press(session: &Session, mut press: Press) -> Result<Mending, Failure> {
    press.check(session.settings.reaper.as_ref()?.mode).map_err(refused)?;
    let mut survey = Survey::of_everything(session)?;
    let mut work = Work::open(&survey)?;
    if let Some(mend) = work.memory.mends.repeated_by(&press).map_err(refused)? {
        return Ok(Mending { mend: report::mend(mend), calls: Vec::new() });
    }
    let incident = press.incident.clone();
    if let Err(failure) = begin(&mut work, &survey, press) {
        // The person is about to look again, and must not see what was refused.
        if matches!(failure.status, 404 | 409) {
            let _ = super::report::renew(&survey, &work);
        }
        return Err(failure);
    }
    work.memory.mends.save()?;
    if let Some(mend) = work.memory.mends.list.last() {
        let issue = Some(&*mend.subject.issue_id).filter(|id| !id.is_empty());
        let line =
            format!("{}. {} pressed \"{}\".", mend.headline, mend.by.signature(), mend.label);
        work.setbacks.extend(
            tracker::log_activity(issue, &line).could_not("write to the activity log").err(),
        );
    }
    go_on(&mut work, &mut survey, &incident)
}

fn begin(work: &mut Work, survey: &Survey, press: Press) -> Result<(), Failure> {
    // A person may have changed an issue since the last sweep, which only its history shows.
    work.read_due_histories(survey);
    let company = survey.company(&work.memory.mends);
    let stalls = diagnose(&company, &work.memory.records);
    let incidents =
        group(&company, &stalls, troubles_without_issue(&company, &work.memory.records));
    let incident = incidents.iter().find(|incident| incident.id == press.incident);
    let incident = incident
        .ok_or_else(|| Failure::new(404, "No such incident is open. It may have closed."))?;
    let offer = press.offer(&company, incident).map_err(refused)?;
    let taker = press.taker(&company, &offer).map_err(refused)?;
    if let (Some(user), Some(agent), Some(first)) =
        (press.by.board_user(), taker, offer.targets.first())
        && !people::may_assign(user, &first.issue.id, &agent.id).could_not("check your rights")?
    {
        return Err(Failure::new(403, "Paperclip does not let you give this work to that agent."));
    }
    work.memory.mends.begin(&company, incident, offer, taker, press);
    Ok(())
}

pub fn page_report(session: &Session, request: &Request) -> Answer {
    let user = board_member(request)?;
    let PageReport { incident_id, results } = body(request)?;
    let mut survey = Survey::of_everything(session)?;
    let mut work = Work::open(&survey)?;
    work.memory
        .mends
        .take_page_report(session.now, &incident_id, user, &results)
        .map_err(refused)?;
    work.memory.mends.save()?;
    concealed_reply(&go_on(&mut work, &mut survey, &incident_id)?)
}

/// The remedy is saved, so whatever fails from here on is left to the next sweep.
fn go_on(work: &mut Work, survey: &mut Survey, incident: &str) -> Result<Mending, Failure> {
    let answer = |mends: &Mends| {
        let mend: &Mend = mends.list.iter().rfind(|mend| mend.incident == incident)?;
        Some(Mending { mend: report::mend(mend), calls: mend.calls() })
    };
    let as_saved = answer(&work.memory.mends);
    let advanced = advance(work, survey).and_then(|()| super::report::renew(survey, work));
    let failures = work.setbacks.iter().chain(advanced.as_ref().err());
    failures.for_each(|failure| context::log(&failure.message));
    let answer = advanced.ok().and_then(|_| answer(&work.memory.mends)).or(as_saved);
    answer.ok_or_else(|| Failure::new(404, "No such remedy is at work."))
}

fn advance(work: &mut Work, survey: &mut Survey) -> Result<(), Failure> {
    let is_remedy = |action: &Action| matches!(action, Action::Remedy { .. });
    work.observe(survey);
    work.prepare(survey, is_remedy);
    let company = survey.company(&work.memory.mends);
    let stalls = diagnose(&company, &work.memory.records);
    let mut turns = work.schedule(&company, &stalls);
    turns.retain(|turn| is_remedy(&turn.action));
    let touched =
        work.take_turns(survey, &turns, |work, turn| perform(work, survey, &company, turn))?;
    work.finish(survey, touched)
}
