//! The cheap reads. They answer from the saved report, write nothing, and wait for no job.

use std::collections::BTreeMap;

use kiki_core::{
    api::recovery::{Counts, History, Incident, JournalEntry, Page, Results, Stall},
    names::name,
    recovery::{
        attempts::Attempts,
        fixes::Fixes,
        results::{Archive, Entry, Journal},
    },
    report::{self, Filter, Index, LastWords, Reader, Unreadable},
    settings::Mode,
    time::iso,
};
use kiki_wit::{hooks::Request, tracker};

use super::{privacy::out_of_sight, report::last_sweep};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, optional_query, query, reply},
    failure::CouldNot,
    store::{self, Stored},
};

const ENTRIES_SHOWN: usize = 50;

/// Until a sweep has saved a whole report in this mode, one is made for the occasion.
fn from_report<T>(
    session: &Session,
    ask: impl Fn(&Index, Reader) -> Result<T, Unreadable>,
) -> Result<T, Failure> {
    let mode = session.settings.reaper.as_ref()?.mode;
    let (mut index, mut chunks) = (Index::default(), BTreeMap::new());
    if mode != Mode::Off {
        let saved = Stored::<Index>::load_or_replace()?;
        if saved.mode == Some(mode)
            && let Ok(answer) = ask(&saved, &|key| store::read(key).ok()?)
        {
            return Ok(answer);
        }
        chunks.extend(index.refill(&super::report::afresh(session)?));
    }
    ask(&index, &|key| chunks.get(key).cloned())
        .map_err(|_| Failure::new(500, "Kiki could not make its report."))
}

pub fn last_words<'a>(issues: impl IntoIterator<Item = &'a String>) -> Result<LastWords, Failure> {
    let issues: Vec<_> = issues.into_iter().cloned().collect();
    let comments =
        if issues.is_empty() { Ok(Vec::new()) } else { tracker::agent_comments(&issues) };
    Ok(LastWords::new(&comments.could_not("read the agents' comments")?))
}

/// Leaves out what has gone out of sight since the report was saved.
fn hide_unseen(stalls: &mut Vec<Stall>, incidents: &mut Vec<Incident>) -> Result<(), Failure> {
    let named = stalls
        .iter()
        .map(|it| &it.issue.issue_id)
        .chain(incidents.iter().flat_map(Incident::issues_named));
    let unseen = out_of_sight(named.cloned())?;
    stalls.retain(|it| !unseen.contains(&it.issue.issue_id));
    incidents.retain(|it| !it.issues_named().any(|id| unseen.contains(id)));
    Ok(())
}

pub fn add_last_words(stalls: &mut [Stall], incidents: &mut [Incident]) -> Result<(), Failure> {
    let leads = incidents.iter().filter_map(|incident| incident.issue_ids.first());
    let ids: std::collections::BTreeSet<_> =
        stalls.iter().map(|it| &it.issue.issue_id).chain(leads).collect();
    let words = last_words(ids)?;
    stalls.iter_mut().for_each(|stall| words.add_to_stall(stall));
    incidents.iter_mut().for_each(|incident| words.add_to_incident(incident));
    Ok(())
}

fn filter(request: &Request) -> Result<Filter, Failure> {
    board_member(request)?;
    Filter::parse(|name| optional_query(request, name)).map_err(|why| Failure::new(400, why))
}

pub fn stalls(session: &Session, request: &Request) -> Answer {
    let filter = filter(request)?;
    let mut page = from_report(session, |index, read| index.stalls(&filter, read))?;
    add_last_words(&mut page.items, &mut [])?;
    filter.shorten(&mut page);
    hide_unseen(&mut page.items, &mut Vec::new())?;
    reply(200, &page)
}

pub fn incidents(session: &Session, request: &Request) -> Answer {
    let filter = filter(request)?;
    let mut page = from_report(session, |index, read| index.incidents(&filter, read))?;
    add_last_words(&mut [], &mut page.items)?;
    filter.shorten(&mut page);
    hide_unseen(&mut Vec::new(), &mut page.items)?;
    reply(200, &page)
}

pub fn exemptions(session: &Session, request: &Request) -> Answer {
    let filter = filter(request)?;
    let mut page: Page<_> = from_report(session, |index, read| index.exempt(&filter, read))?;
    let unseen = out_of_sight(page.items.iter().map(|it| it.issue.issue_id.clone()))?;
    page.items.retain(|it| !unseen.contains(&it.issue.issue_id));
    reply(200, &page)
}

/// The issue's stall at the last sweep, if it had one.
pub fn stall_of(session: &Session, issue: &str) -> Result<Option<Stall>, Failure> {
    let mut page = from_report(session, |index, read| index.stalls(&Filter::about(issue), read))?;
    Ok(page.items.pop())
}

pub fn history(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let (issue, reaper) = (query(request, "issueId")?, session.settings.reaper.as_ref()?);
    let (mut stalls, mut incidents, mut exempt) =
        from_report(session, |index, read| index.about_issue(issue, read))?;
    let (journal, archive) = (
        Stored::<Journal>::load()?,
        Stored::<Archive>::load_or_replace_from(&Archive::key(issue))?,
    );
    let latest = journal.entries.iter().filter(|entry| entry.subject.issue_id == issue).cloned();
    let mut entries: Vec<_> = archive.about(issue).chain(latest).collect();
    entries.sort_by_key(|entry| entry.at);
    entries.dedup();
    let mut journal: Vec<_> = entries.iter().rev().map(report::journal_entry).collect();
    let has_a_past = !journal.is_empty() || !exempt.is_empty();
    if has_a_past && !out_of_sight([issue.to_owned()])?.is_empty() {
        (journal, exempt) = (Vec::new(), Vec::new());
    }
    hide_unseen(&mut stalls, &mut incidents)?;
    add_last_words(&mut stalls, &mut incidents)?;
    let Counts { watched, wakes_last_hour, .. } = last_sweep(session)?.counts;
    let (now, reaper) = (iso(session.now), reaper.clone());
    reply(
        200,
        &History { now, reaper, stalls, incidents, exempt, journal, watched, wakes_last_hour },
    )
}

/// The newest lines whose issues may still be shown, newest first.
pub fn latest_entries(journal: &Journal) -> Result<Vec<JournalEntry>, Failure> {
    let newest: Vec<&Entry> = journal.entries.iter().rev().take(ENTRIES_SHOWN).collect();
    let unseen = out_of_sight(newest.iter().map(|entry| entry.subject.issue_id.clone()))?;
    let shown = newest.into_iter().filter(|entry| !unseen.contains(&entry.subject.issue_id));
    Ok(shown.map(report::journal_entry).collect())
}

pub fn results(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let (journal, fixes) = (Stored::<Journal>::load()?, Stored::<Fixes>::load()?);
    let unseen = out_of_sight(fixes.list.iter().map(|fix| fix.subject.issue_id.clone()))?;
    let shown = fixes.list.iter().rev().filter(|fix| !unseen.contains(&fix.subject.issue_id));
    let attempts = Stored::<Attempts>::load()?;
    let results = Results {
        figures: report::figures(&journal),
        pending_wakes: attempts.list.iter().filter(|it| it.is_followed()).count(),
        agent_names: session
            .agents()?
            .iter()
            .map(|agent| (agent.id.clone(), name(agent)))
            .collect(),
        journal: latest_entries(&journal)?,
        mends: shown.map(report::mend).collect(),
    };
    reply(200, &results)
}
