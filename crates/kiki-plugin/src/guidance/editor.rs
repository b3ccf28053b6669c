//! Hands the editor its batch when one is due, and takes its suggestions.

use kiki_core::{
    api::guidance::Suggestion,
    guidance::{
        Corrections, Reviews,
        checks::EDITOR,
        editor::{Batch, Stage},
        roles,
    },
    names,
    recovery::can_be_woken,
};
use kiki_wit::{
    agents::{self, Agent},
    context,
    hooks::{Caller, Request},
    tracker,
    types::HostError,
};

use super::basis;
use crate::{
    Failure, Session,
    exchange::{Answer, body, reply},
    failure::{CouldNot, describe},
    reach,
    store::Stored,
};

const REASON: &str = "kiki: guidance: word the team's rules";

/// None without the setting. The inner error is a sentence for the checklist.
pub fn agent(session: &Session) -> Result<Option<Result<&Agent, String>>, Failure> {
    let settings = session.settings.guidance.as_ref().ok();
    let Some(typed) = settings.and_then(|it| it.editor_agent_id.as_deref()) else {
        return Ok(None);
    };
    Ok(Some(names::agent(EDITOR, typed, session.agents()?)))
}

pub fn tend(session: &Session) -> Result<(), Failure> {
    let Ok(settings) = &session.settings.guidance else { return Ok(()) };
    if settings.editor_agent_id.is_none() {
        return Ok(());
    }
    let mut corrections = Stored::<Corrections>::load()?;
    let is_reading = settings.learn_from_comments && !corrections.is_caught_up;
    let Some(editor) = &mut corrections.editor else { return Ok(()) };
    if let Some(Batch { stage: Stage::Running(run), .. }) = &editor.batch {
        let runs = tracker::runs(std::slice::from_ref(run)).could_not("read the editor's run")?;
        let ended = Stage::after(runs.first().map(|billed| &billed.run));
        ended.into_iter().for_each(|stage| editor.record(stage));
    }
    let may_run = editor.may_run(session.now) && !is_reading;
    if may_run && editor.has_not_seen(&basis::current(session)?.basis.candidates) {
        editor.receive_candidates(&basis::catalog(&*Stored::load()?, &*Stored::load()?)?);
    }
    let is_due = may_run && editor.waiting() > 0;
    corrections.save()?;
    if !is_due {
        return Ok(());
    }
    // The checklist says why an editor cannot run.
    match agent(session)? {
        Some(Ok(agent)) if can_answer(agent)? => hand_over(session, agent, &mut corrections),
        _ => Ok(()),
    }
}

fn can_answer(agent: &Agent) -> Result<bool, Failure> {
    Ok(can_be_woken(agent) && reach::obstacle(agent)?.is_none())
}

fn hand_over(
    session: &Session,
    agent: &Agent,
    corrections: &mut Stored<Corrections>,
) -> Result<(), Failure> {
    let (shown, roles) = (basis::still_visible(corrections.origins())?, roles(session.agents()?));
    let prompt = basis::change_corrections(corrections, |corrections| {
        corrections.retain(shown);
        corrections.editor.as_mut()?.hand_over(
            &context::company_id(),
            &agent.id,
            &roles,
            session.now,
        )
    })?;
    let (Some(prompt), Some(editor)) = (prompt, &mut corrections.editor) else { return Ok(()) };
    editor.record(match agents::invoke(&agent.id, &prompt, REASON) {
        Ok(run) => Stage::Running(run),
        Err(HostError::OutcomeUnknown(_)) => Stage::Unconfirmed,
        Err(error) => Stage::NotStarted(describe(&error)),
    });
    corrections.save()
}

/// `POST /conventions/suggest`
pub fn suggest(session: &Session, request: &Request) -> Answer {
    let mut corrections = Stored::<Corrections>::load()?;
    let batch = answered_batch(session, request, &mut corrections)?;
    let accepted =
        body::<Suggestion>(request).and_then(|it| Ok(batch.accept(&it, session.agents()?)?));
    let (taken, reviews) = (batch.taken(), Stored::<Reviews>::load()?);
    // Even a suggestion that is refused shows that the editor reaches the route.
    basis::change_corrections(&mut corrections, |it| accepted.map(|new| it.add(new, &reviews)))??;
    reply(201, &taken)
}

/// `POST /conventions/done`
pub fn done(session: &Session, request: &Request) -> Answer {
    let mut corrections = Stored::<Corrections>::load()?;
    let taken = answered_batch(session, request, &mut corrections)?.taken();
    corrections.save()?;
    reply(200, &taken)
}

fn answered_batch<'a>(
    session: &Session,
    request: &Request,
    corrections: &'a mut Corrections,
) -> Result<&'a mut Batch, Failure> {
    let editor = match (&request.caller, agent(session)?) {
        (Caller::Agent(caller), Some(Ok(editor))) if caller.id == editor.id => editor,
        _ => {
            let only = format!("Only the agent that {EDITOR} names may suggest rules. Stop here.");
            return Err(Failure::new(403, only));
        }
    };
    let batch = corrections.editor.as_mut().and_then(|editor| editor.batch.as_mut());
    let none = || Failure::new(409, "Kiki has handed you no batch. Wait until it does.");
    let batch = batch.filter(|batch| batch.agent == editor.id).ok_or_else(none)?;
    batch.is_answered = true;
    Ok(batch)
}
