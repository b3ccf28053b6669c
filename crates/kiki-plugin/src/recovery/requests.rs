//! What a board member may ask about one issue or one incident.

use kiki_core::{
    alerts::Noticeboard,
    api::recovery::{AboutIncident, AboutIssue, Dismissed, Exempted, Woken},
    recovery::{
        Exemption, Exemptions,
        attempts::Outcome,
        fixes::Fixes,
        incidents::Attention,
        plan::objection_to_wake,
        results::{EntryKind, Journal, News, Subject},
        wording::objection,
    },
    settings::Mode,
    stored::Document,
};
use kiki_wit::{context, hooks::Request, tracker::Issue};

use super::{
    inquiry::Inquiry,
    memory::{Memory, deliver, save_journal},
    perform::Performer,
    reads::last_words,
    report,
    snapshot::Snapshot,
};
use crate::{
    Failure, Session,
    exchange::{Answer, body, member_name, reply},
    sentences::log_activity,
    store::Stored,
};

fn find(snapshot: &Snapshot, id: &str) -> Result<Issue, Failure> {
    snapshot.issue(id)?.ok_or_else(|| Failure::new(404, "This company has no such issue."))
}

/// Says in the activity log who asked, and returns whether it took the line.
fn log(snapshot: &Snapshot, subject: &Subject, text: &str) -> bool {
    let line = match &*subject.identifier {
        "" => text.to_owned(),
        identifier => format!("{identifier}: {text}"),
    };
    snapshot.settings.mode != Mode::Act || log_activity(&subject.issue_id, &line).is_ok()
}

/// The request has had its effect, so a report that cannot be renewed only waits for the next sweep.
fn show_at_once(snapshot: &Snapshot) {
    if let Err(failure) = report::refresh(snapshot.session) {
        context::log(&failure.message);
    }
}

pub fn exempt(session: &Session, request: &Request) -> Answer {
    let by = member_name(request)?;
    let AboutIssue { issue_id, exempt } = body(request)?;
    let exempt = exempt.unwrap_or(true);
    let mut snapshot = Snapshot::open(session)?;
    let issue = find(&snapshot, &issue_id)?;
    if snapshot.exemptions.0.contains_key(&issue.id) == exempt {
        return reply(200, &Exempted { issue_id: issue.id, exempt, recorded: true });
    }
    let text = if exempt {
        // Only the page can lift that brake, and an exempt issue has no buttons.
        if snapshot.company(&*Stored::<Fixes>::load()?).is_held_by_brake(&issue) {
            return Err(Failure::new(409, "The brake holds this issue. Release it first."));
        }
        make_room(&mut snapshot)?;
        let exemption =
            Exemption { identifier: issue.identifier.clone(), by: by.clone(), at: session.now };
        snapshot.exemptions.0.insert(issue.id.clone(), exemption);
        format!("Exempted from Kiki by {by}.")
    } else {
        snapshot.exemptions.0.remove(&issue.id);
        format!("Exemption lifted by {by}.")
    };
    snapshot.exemptions.save()?;
    let logged = log(&snapshot, &Subject::from(&issue), &text);
    let journalled = Stored::<Journal>::load().and_then(|mut journal| {
        context::log(&format!("{}: {text}", issue.identifier));
        journal.add(&News::line(session.now, &issue, EntryKind::Request, text), false);
        save_journal(session.now, &mut journal)
    });
    show_at_once(&snapshot);
    reply(200, &Exempted { issue_id: issue.id, exempt, recorded: logged && journalled.is_ok() })
}

/// At the limit, the exemptions of issues that are no longer open go.
fn make_room(snapshot: &mut Snapshot) -> Result<(), Failure> {
    if snapshot.exemptions.0.len() >= Exemptions::LIMIT {
        let open = Snapshot::of_everything(snapshot.session)?.listing.issues;
        let open: std::collections::BTreeSet<_> = open.into_iter().map(|issue| issue.id).collect();
        snapshot.exemptions.0.retain(|id, _| open.contains(id));
    }
    if snapshot.exemptions.0.len() >= Exemptions::LIMIT {
        let full = format!("{} open issues are exempt, which is the limit.", Exemptions::LIMIT);
        return Err(Failure::new(409, full));
    }
    Ok(())
}

pub fn wake_now(session: &Session, request: &Request) -> Answer {
    let by = member_name(request)?;
    let AboutIssue { issue_id, .. } = body(request)?;
    let snapshot = Snapshot::open(session)?;
    let issue = find(&snapshot, &issue_id)?;
    let mut inquiry = Inquiry::new(Memory::load(snapshot.settings.mode)?);
    inquiry.memory.attempts.catch_up(session.now);
    let company = snapshot.company(&inquiry.memory.fixes);
    let agent = match (
        objection_to_wake(&company, &inquiry.budget(&company), &issue),
        company.assignee(&issue),
    ) {
        (None, Some(agent)) => agent,
        (why, _) => return Err(Failure::new(409, why.map(objection).unwrap_or_default())),
    };
    let mut performer = Performer {
        inquiry: &mut inquiry,
        snapshot: &snapshot,
        company: &company,
        issue: &issue,
        stall: None,
    };
    let outcome = performer.wake_now(agent, &by)?;
    let logged = log(&snapshot, &Subject::from(&issue), &format!("{by} asked for a wake."));
    let recorded = inquiry.memory.deliver(session.now).is_ok() && logged;
    show_at_once(&snapshot);
    match outcome {
        Outcome::Done(run) => reply(200, &Woken { run_id: run.unwrap_or_default(), recorded }),
        Outcome::Refused { reason, .. } => {
            Err(Failure::new(409, format!("Paperclip did not admit the wake: {reason}.")))
        }
        Outcome::Unconfirmed | Outcome::Observed => {
            Err(Failure::new(504, "Paperclip did not answer. See whether a run has started."))
        }
    }
}

pub fn acknowledge(session: &Session, request: &Request) -> Answer {
    attend(session, request, Attention::Acknowledged { by: member_name(request)? })
}

pub fn snooze(session: &Session, request: &Request) -> Answer {
    attend(session, request, Attention::snooze(member_name(request)?, session.now))
}

pub fn reopen(session: &Session, request: &Request) -> Answer {
    attend(session, request, Attention::Open)
}

/// The status shows an incident before a sweep has stored it, so this looks for itself.
fn attend(session: &Session, request: &Request, attention: Attention) -> Answer {
    let by = member_name(request)?;
    let AboutIncident { incident_id } = body(request)?;
    let snapshot = Snapshot::of_everything(session)?;
    let (inquiry, company) = Inquiry::open(&snapshot)?;
    let mut board = Stored::<Noticeboard>::load()?;
    let unknown = || Failure::new(404, "No such incident is open.");
    let assessment = inquiry.assess(&company);
    let incident = assessment.incident(&incident_id).ok_or_else(unknown)?;
    board.incidents.open(&company, std::slice::from_ref(incident));
    let record = board.incidents.open_incident(&incident_id).ok_or_else(unknown)?;
    let sentence = attention.describe().unwrap_or(format!("Opened again by {by}."));
    let (subject, text) = (record.subject(), format!("{}. {sentence}", record.headline));
    record.attention = attention;
    board.news.push(News::line(session.now, subject.clone(), EntryKind::Request, text.clone()));
    board.save()?;

    let logged = log(&snapshot, &subject, &text);
    let recorded =
        deliver(session.now, [(Noticeboard::KEY, &mut board.news)], false).is_ok() && logged;
    let report =
        report::renew(&inquiry, &company).unwrap_or_else(|_| report::current(&inquiry, &company));
    let mut incident =
        report.incidents.into_iter().find(|it| it.id == incident_id).ok_or_else(unknown)?;
    if let Ok(words) = last_words(incident.issue_ids.first()) {
        words.add_to_incident(&mut incident);
    }
    reply(200, &Dismissed { incident, recorded })
}
