//! Pressing a remedy. The page and Slack both reach one through [`press`].

use kiki_core::{
    api::recovery::{MendRequest, Mending, PageReport},
    recovery::{
        Company,
        attempts::Action,
        fixes::{Fixes, Press, Rejection, Requester},
    },
    report,
};
use kiki_wit::{context, hooks::Request, people};

use super::{perform::take_turns, report::renew, survey::Survey, work::Work};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, member_name, reply},
    failure::Attempt,
    sentences::log_activity,
};

fn rejected((status, message): Rejection) -> Failure {
    Failure::new(status, message)
}

pub fn mend(session: &Session, request: &Request) -> Answer {
    let by = Requester::Board { user: board_member(request)?.into(), name: member_name(request)? };
    let MendRequest { incident_id, remedy, text, agent_id, run_outcome, situation } =
        body(request)?;
    let pressed =
        Press { incident: incident_id, remedy, by, text, agent: agent_id, run_outcome, situation };
    reply(200, &press(session, pressed)?)
}

/// Succeeds once the fix is saved. It then does at once what the budget allows.
pub fn press(session: &Session, mut press: Press) -> Result<Mending, Failure> {
    press.check(session.settings.reaper.as_ref()?.mode).map_err(rejected)?;
    let survey = Survey::of_everything(session)?;
    let (mut work, mut company) = Work::open(&survey)?;
    // A person may have changed an issue since the last sweep, which only its history shows.
    work.read_due_histories(&company);
    work.judge(&mut company);
    if let Some(fix) = work.memory.fixes.repeated_by(&press).map_err(rejected)? {
        return Ok(Mending { mend: report::mend(fix), calls: Vec::new(), step: fix.reports });
    }
    let incident = press.incident.clone();
    if let Err(failure) = begin(&mut work, &company, press) {
        // The person is about to look again, and must not see what was refused.
        if matches!(failure.status, 404 | 409) {
            let _ = renew(&work, &company);
        }
        return Err(failure);
    }
    work.memory.fixes.save()?;
    if let Some(fix) = work.memory.fixes.list.last() {
        let line = format!("{}. {} pressed \"{}\".", fix.headline, fix.by.signature(), fix.label);
        let logged = log_activity(&fix.subject.issue_id, &line);
        work.setbacks.extend(logged.could_not("write to the activity log").err());
    }
    drop(company);
    go_on(work, survey, &incident)
}

fn begin<'a>(work: &mut Work, company: &'a Company<'a>, press: Press) -> Result<(), Failure> {
    let assessment = work.assess(company);
    let incident = assessment.incident(&press.incident);
    let incident = incident
        .ok_or_else(|| Failure::new(404, "No such incident is open. It may have closed."))?;
    let offer = press.offer(company, incident).map_err(rejected)?;
    let taker = press.taker(company, &offer).map_err(rejected)?;
    if let (Some(user), Some(agent), Some(first)) =
        (press.by.board_user(), taker, offer.targets.first())
        && !people::may_assign(user, &first.issue.id, &agent.id).could_not("check your rights")?
    {
        return Err(Failure::new(403, "Paperclip does not let you give this work to that agent."));
    }
    work.memory.fixes.begin(company, incident, offer, taker, press);
    Ok(())
}

pub fn page_report(session: &Session, request: &Request) -> Answer {
    let user = board_member(request)?;
    let PageReport { incident_id, results, step } = body(request)?;
    let survey = Survey::of_everything(session)?;
    let (mut work, _) = Work::open(&survey)?;
    let fixes = &mut work.memory.fixes;
    fixes.take_page_report(session.now, &incident_id, user, step, &results).map_err(rejected)?;
    fixes.save()?;
    reply(200, &go_on(work, survey, &incident_id)?)
}

/// The fix is saved, so whatever fails from here on is left to the next sweep.
fn go_on(mut work: Work, survey: Survey, incident: &str) -> Result<Mending, Failure> {
    let answer = |fixes: &Fixes| {
        let fix = fixes.list.iter().rfind(|fix| fix.incident == incident)?;
        Some(Mending { mend: report::mend(fix), calls: fix.calls(), step: fix.reports })
    };
    let as_saved = answer(&work.memory.fixes);
    let advanced = advance(&mut work, survey);
    let failures = work.setbacks.iter().chain(advanced.as_ref().err());
    failures.for_each(|failure| context::log(&failure.message));
    let answer = advanced.ok().and_then(|()| answer(&work.memory.fixes)).or(as_saved);
    answer.ok_or_else(|| Failure::new(404, "No such remedy is at work."))
}

fn advance(work: &mut Work, mut survey: Survey) -> Result<(), Failure> {
    let touched = {
        let mut company = work.observe(&survey);
        work.judge(&mut company);
        let mut assessment = work.assess(&company);
        assessment.turns.retain(|turn| matches!(turn.action, Action::Fix { by_person: true, .. }));
        take_turns(work, &survey, &company, &assessment)?
    };
    work.setbacks.extend(survey.relist(&touched).err());
    let mut company = work.observe(&survey);
    work.judge(&mut company);
    work.finish(company.now)?;
    renew(work, &company).map(drop)
}
