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

use super::{
    inquiry::Inquiry, memory::Memory, perform::take_turns, report::renew, snapshot::Snapshot,
};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, member_name, reply},
    failure::CouldNot,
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
    let snapshot = Snapshot::of_everything(session)?;
    let (mut inquiry, mut company) = Inquiry::open(&snapshot)?;
    inquiry.judge(&mut company);
    if let Some(fix) = inquiry.memory.fixes.repeated_by(&press).map_err(rejected)? {
        return Ok(Mending { mend: report::mend(fix), calls: Vec::new(), step: fix.reports });
    }
    let incident = press.incident.clone();
    if let Err(failure) = begin(&mut inquiry, &company, press) {
        // The person is about to look again, and must not see what was refused.
        if matches!(failure.status, 404 | 409) {
            let _ = renew(&inquiry, &company);
        }
        return Err(failure);
    }
    inquiry.memory.save()?;
    if let Some(fix) = inquiry.memory.fixes.list.last() {
        let line = format!("{}. {} pressed \"{}\".", fix.headline, fix.by.signature(), fix.label);
        let logged = log_activity(&fix.subject.issue_id, &line);
        inquiry.setbacks.extend(logged.could_not("write to the activity log").err());
    }
    drop(company);
    go_on(inquiry, snapshot, &incident)
}

fn begin<'a>(inquiry: &mut Inquiry, company: &'a Company<'a>, press: Press) -> Result<(), Failure> {
    let assessment = inquiry.assess(company);
    let incident = assessment.incident(&press.incident);
    let incident = incident
        .ok_or_else(|| Failure::new(404, "No such incident is open. It may have closed."))?;
    let offer = press.offer(company, incident).map_err(rejected)?;
    let taker = press.taker(company, &inquiry.memory.records, &offer).map_err(rejected)?;
    if let (Some(user), Some(agent), Some(first)) =
        (press.by.board_user(), taker, offer.targets.first())
        && !people::may_assign(user, &first.issue.id, &agent.id).could_not("check your rights")?
    {
        return Err(Failure::new(403, "Paperclip does not let you give this work to that agent."));
    }
    inquiry.memory.fixes.begin(company, incident, offer, taker, press);
    Ok(())
}

pub fn page_report(session: &Session, request: &Request) -> Answer {
    let user = board_member(request)?;
    let PageReport { incident_id, results, step } = body(request)?;
    let snapshot = Snapshot::of_everything(session)?;
    let mut inquiry = Inquiry::new(Memory::load(snapshot.settings.mode)?);
    let fixes = &mut inquiry.memory.fixes;
    fixes.take_page_report(session.now, &incident_id, user, step, &results).map_err(rejected)?;
    fixes.save()?;
    reply(200, &go_on(inquiry, snapshot, &incident_id)?)
}

/// The fix is saved, so whatever fails from here on is left to the next sweep.
fn go_on(mut inquiry: Inquiry, snapshot: Snapshot, incident: &str) -> Result<Mending, Failure> {
    let answer = |fixes: &Fixes| {
        let fix = fixes.list.iter().rfind(|fix| fix.incident == incident)?;
        Some(Mending { mend: report::mend(fix), calls: fix.calls(), step: fix.reports })
    };
    let as_saved = answer(&inquiry.memory.fixes);
    let advanced = advance(&mut inquiry, snapshot);
    let failures = inquiry.setbacks.iter().chain(advanced.as_ref().err());
    failures.for_each(|failure| context::log(&failure.told()));
    let answer = advanced.ok().and_then(|()| answer(&inquiry.memory.fixes)).or(as_saved);
    answer.ok_or_else(|| Failure::new(404, "No such remedy is at work."))
}

fn advance(inquiry: &mut Inquiry, mut snapshot: Snapshot) -> Result<(), Failure> {
    let touched = {
        let mut company = inquiry.observe(&snapshot);
        inquiry.judge(&mut company);
        let mut assessment = inquiry.assess(&company);
        assessment.turns.retain(|turn| matches!(turn.action, Action::Fix { by_person: true, .. }));
        assessment.retests.clear();
        take_turns(inquiry, &snapshot, &company, &assessment)?
    };
    let company = inquiry.look_again(&mut snapshot, &touched);
    inquiry.finish(company.now)?;
    renew(inquiry, &company).map(drop)
}
