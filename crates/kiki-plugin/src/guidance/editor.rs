//! Hands the editor its batch when one is due, sees the batch to its end, and takes its suggestions.

use kiki_core::{
    api::guidance::Suggestion,
    errand::{Addressee, Errand, Phase, Purpose},
    guidance::{
        Corrections, Progress, Reviews,
        collection::is_passing,
        editor::{
            Batch, Editor, SETTING,
            prompt::{self, Brief},
        },
        roles,
    },
    names,
    recovery::can_be_woken,
    settings::Guidance,
};
use kiki_wit::{
    agents::Agent,
    comments, context,
    hooks::{Caller, Request},
    proposing::{self, AnalysisDraft},
    tracker,
    types::HostError,
};

use super::basis;
use crate::{
    Failure, Session, errand,
    exchange::{Answer, body, reply},
    failure::CouldNot,
    reach,
    slack::Gateway,
    store::Stored,
};

/// None without the setting. The inner error is a sentence for the checklist.
pub fn agent(session: &Session) -> Result<Option<Result<&Agent, String>>, Failure> {
    let settings = session.settings.guidance.as_ref().ok();
    let Some(typed) = settings.and_then(|it| it.editor_agent_id.as_deref()) else {
        return Ok(None);
    };
    Ok(Some(names::agent(SETTING, typed, session.agents()?)))
}

pub fn tend(session: &Session, corrections: &mut Stored<Corrections>) -> Result<(), Failure> {
    follow(session, corrections)?;
    let Ok(settings) = &session.settings.guidance else { return Ok(()) };
    if settings.editor_agent_id.is_none() {
        corrections.editor = None;
    }
    let is_reading = settings.learn_from_comments && !corrections.is_caught_up;
    let Some(editor) = &mut corrections.editor else { return corrections.save() };
    editor.forget_what_was_read();
    editor.retain(|material| settings.editor_reads_slack || material.message.is_none());
    let may_run = editor.may_run(session.now) && !is_reading && !is_reading_slack(settings)?;
    if may_run && editor.has_not_seen(&basis::current(session)?.basis.candidates) {
        let catalog = basis::catalog(&*Stored::load()?, &*Stored::load()?)?;
        editor.receive_candidates(&catalog, session.now);
    }
    let is_due = may_run && editor.waiting() > 0;
    corrections.save()?;
    // The checklist says why an editor cannot run.
    match is_due.then(|| agent(session)).transpose()?.flatten() {
        Some(Ok(agent)) if can_be_woken(agent) => {
            hand_over(session, agent, corrections)?;
            let did_not_start = batch(corrections).is_some_and(|it| it.is_over(session.now));
            if did_not_start { follow(session, corrections) } else { Ok(()) }
        }
        _ => Ok(()),
    }
}

/// What a round of Slack has yet to bring would otherwise wait a day.
fn is_reading_slack(settings: &Guidance) -> Result<bool, Failure> {
    let progress = settings.editor_reads_slack.then(Stored::<Progress>::load).transpose()?;
    Ok(progress.is_some_and(|it| !it.queue.is_empty() && it.held_up.is_none()))
}

fn batch(corrections: &mut Corrections) -> Option<&mut Batch> {
    corrections.editor.as_mut()?.batch.as_mut()
}

/// Catches up with the batch's run or issue, and settles it once it is over.
fn follow(session: &Session, corrections: &mut Stored<Corrections>) -> Result<(), Failure> {
    let Some(Batch { errand, is_settled: false, .. }) = batch(corrections) else { return Ok(()) };
    let (now, mut tokens) = (session.now, 0);
    if let Phase::Running(id) = &errand.phase {
        let runs = tracker::runs(std::slice::from_ref(id)).could_not("read the editor's run")?;
        errand.follow_run(runs.first().map(|billed| &billed.run), now);
        tokens = runs.first().map_or(0, |billed| billed.run.tokens);
    }
    let is_dismissed =
        session.settings.guidance.as_ref().is_ok_and(|it| it.editor_agent_id.is_none());
    if errand.uses_an_issue() {
        let mut to_close = errand::follow_issue(errand, Purpose::Editor, now)?;
        if is_dismissed && errand.is_under_way() {
            errand.fail("it is no longer the editor", now);
            to_close = errand::follow_issue(errand, Purpose::Editor, now)?;
        }
        read_answer(session, corrections)?;
        errand::close(&to_close, Purpose::Editor)?;
    }
    if let Some(batch) = batch(corrections).filter(|it| is_dismissed || it.is_over(now)) {
        if let Some(issue) = &batch.errand.issue {
            tokens = clear_issue(&issue.id)?;
        }
        corrections.editor.iter_mut().for_each(|editor| editor.settle(tokens, now));
    }
    corrections.save()
}

/// Takes the suggestions in the editor's comments on its issue, and saves.
fn read_answer(session: &Session, corrections: &mut Stored<Corrections>) -> Result<(), Failure> {
    let (reviews, mut new) = (Stored::<Reviews>::load()?, Vec::new());
    if let Some(batch) = batch(corrections)
        && let Some(issue) = &batch.errand.issue
    {
        let comments = proposing::comments_by(&issue.id, &batch.agent);
        let comments = comments.could_not("read the editor's comments")?;
        new = batch.accept_written(&comments, session.agents()?, &reviews);
    }
    basis::change_corrections(corrections, |it| it.add(new, &reviews))
}

/// Takes the sources off the issue, where any agent could read them. Gives its runs' tokens.
fn clear_issue(id: &String) -> Result<u64, Failure> {
    let issues = proposing::followed_issues(std::slice::from_ref(id));
    let tokens = issues.could_not("read the editor's issue")?.first().map_or(0, |it| it.tokens);
    match proposing::describe(id, prompt::AFTERWARDS) {
        Err(HostError::NotFound) => Ok(tokens),
        cleared => cleared.could_not("take the sources off the editor's issue").map(|()| tokens),
    }
}

fn hand_over(
    session: &Session,
    agent: &Agent,
    corrections: &mut Stored<Corrections>,
) -> Result<(), Failure> {
    let shown = basis::still_visible(corrections.origins())?;
    basis::change_corrections(corrections, |corrections| corrections.retain(shown))?;
    let Some(editor) = &mut corrections.editor else { return Ok(()) };
    let through_issue = editor.why_through_issue(agent, reach::obstacle(agent)?).is_some();
    if through_issue {
        keep_only_public_channels(session, editor)?;
    }
    let next = editor.in_turn().iter().take(prompt::MOST_SOURCES);
    let ids = Vec::from_iter(next.filter_map(|it| it.origin.comment().cloned()));
    let exchanges = &comments::exchanges(&ids).could_not("read what the comments answer")?;
    let is_deleted = |id: &String| ids.contains(id) && exchanges.iter().all(|it| it.comment != *id);
    editor.retain(|material| !is_deleted(&material.id));
    let (company, roles) = (&context::company_id(), &roles(session.agents()?));
    let brief = Brief { company, roles, reviews: &*Stored::load()?, through_issue, exchanges };
    let (request, taken) = prompt::write(&brief, editor.in_turn());
    if taken == 0 {
        return corrections.save();
    }

    let phase =
        if through_issue { Phase::Creating(Addressee::of(agent)) } else { Phase::Unconfirmed };
    let begun = Errand::begin(session.now, phase);
    editor.hand_over(&agent.id, begun.clone(), (taken, request.chars().count()));
    let keep: errand::Keep = &mut |errand| {
        batch(corrections).into_iter().for_each(|batch| batch.errand = errand.clone());
        corrections.save()
    };
    if !through_issue {
        return errand::invoke((&agent.id, &request, prompt::REASON), session.now, keep).map(drop);
    }
    let draft = AnalysisDraft {
        title: prompt::TITLE.into(),
        description: request,
        project: None,
        agent: agent.id.clone(),
        mark: begun.mark(Purpose::Editor),
    };
    errand::ask_through_issue(begun, Purpose::Editor, &draft, prompt::WAKE_REASON, keep).map(drop)
}

/// Slack is asked now, because a channel may have become private since it was read.
fn keep_only_public_channels(session: &Session, editor: &mut Editor) -> Result<(), Failure> {
    if editor.origins().all(|origin| origin.channel().is_none()) {
        return Ok(());
    }
    let slack = Gateway::open(session)?;
    let listed = match slack.as_ref().map(Gateway::channels) {
        Some(Err(error))
            if is_passing(&error) && !matches!(error, kiki_slack::Error::BadToken(_)) =>
        {
            let why = format!("Kiki could not tell which channels are public. {error}");
            return Err(Failure::new(503, why));
        }
        listed => listed.and_then(Result::ok).unwrap_or_default(),
    };
    let is_public = |id: &String| listed.iter().any(|it| it.id == *id && !it.is_private);
    editor.retain(|material| material.origin.channel().is_none_or(is_public));
    Ok(())
}

/// `POST /conventions/suggest`
pub fn suggest(session: &Session, request: &Request) -> Answer {
    let (mut corrections, reviews) = (Stored::<Corrections>::load()?, Stored::<Reviews>::load()?);
    let batch = answered_batch(session, request, &mut corrections)?;
    let accepted = body::<Suggestion>(request)
        .and_then(|it| Ok(batch.accept(&it, session.agents()?, &reviews)?));
    let taken = batch.taken();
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
    let agent = match (&request.caller, agent(session)?) {
        (Caller::Agent(caller), Some(Ok(editor))) if caller.id == editor.id => editor,
        _ => {
            let only = format!("Only the agent that {SETTING} names may suggest rules. Stop here.");
            return Err(Failure::new(403, only));
        }
    };
    let batch = corrections.editor.as_mut().and_then(|editor| editor.hear_from(&agent.id));
    batch.ok_or_else(|| Failure::new(409, "Kiki has handed you no batch. Wait until it does."))
}
