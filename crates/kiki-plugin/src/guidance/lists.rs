//! The paged lists of the Guidance tab: people's comments, and the candidates and rules.

use std::{collections::BTreeSet, ops::Range};

use kiki_core::{
    api::{
        guidance::{CommentsPutAway, ConventionList},
        recovery::Page,
    },
    guidance::{
        Entry, Issued, Reviews,
        corrections::FIRST_READING,
        inbox::{self, Selection},
        view::Conventions,
    },
    report::Filter,
};
use kiki_wit::{
    comments::{self, Comment},
    hooks::Request,
    types::HostError,
};
use serde::Serialize;

use super::basis;
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, optional_query, reply},
    failure::CouldNot,
    store::{self, Stored},
};

const MOST_PUT_AWAY: usize = 200;

/// `GET /comments`
pub fn comments(session: &Session, request: &Request) -> Answer {
    let (paging, issue) = (paging(request)?, optional_query(request, "issueId"));
    let selection = Selection {
        reviewed: choice(request, "reviewed", &["false", "true"])? == 1,
        likeliest_first: choice(request, "order", &["newest", "likeliest"])? == 1,
    };
    let mut latest = Vec::new();
    if session.settings.guidance.as_ref().is_ok_and(|it| it.learn_from_comments) {
        let since = if issue.is_some() { 0 } else { session.now - FIRST_READING };
        latest = match comments::latest(since, issue, inbox::MOST_LISTED) {
            Err(HostError::NotFound) => Vec::new(),
            latest => latest.could_not("read people's comments")?,
        };
    }
    let all = inbox::select(latest, &selection, &Stored::<Reviews>::load()?.reviewed_comments());
    let ids = Vec::from_iter(all.iter().skip(paging.offset).take(paging.limit).cloned());
    let whole = with_ids(&ids)?;
    let in_order = ids.iter().filter_map(|id| whole.iter().find(|comment| comment.id == *id));
    page(&paging, in_order.map(|it| inbox::show(it, &session.settings)).collect(), all.len())
}

/// `POST /comments/dismiss`
pub fn put_away(_: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let CommentsPutAway { ids } = body(request)?;
    if !(1..=MOST_PUT_AWAY).contains(&ids.len()) {
        return Err(Failure::new(400, format!("Give the ids of 1 to {MOST_PUT_AWAY} comments.")));
    }
    let ids = Vec::from_iter(with_ids(&ids)?.into_iter().map(|comment| comment.id));
    let mut reviews = Stored::<Reviews>::load()?;
    reviews.put_away(ids.iter().cloned());
    reviews.save()?;
    reply(200, &CommentsPutAway { ids })
}

/// `GET /conventions`
pub fn conventions(session: &Session, request: &Request) -> Answer {
    use ConventionList::*;
    let paging = paging(request)?;
    let list = [Review, More, Approved, SetAside]
        [choice(request, "list", &["review", "more", "approved", "set-aside"])?];
    let issued = Stored::<Issued>::load()?;
    let (entries, total) =
        entries(&issued, list, &(paging.offset..paging.offset.saturating_add(paging.limit)))?;
    let newest_comment = |entry: &Entry| {
        entry
            .review
            .sources
            .iter()
            .find(|it| it.origin.comment().is_some() && !entry.review.is_approved())
            .cloned()
    };
    let ids = BTreeSet::from_iter(
        entries.iter().filter_map(newest_comment).map(|it| it.origin.key().to_owned()),
    );
    let comments = with_ids(&Vec::from_iter(ids))?;
    let shown =
        Conventions { settings: &session.settings, agents: session.agents()?, issued: &issued };
    let items = entries.iter().map(|entry| {
        let mut convention = shown.show(entry);
        convention.context = newest_comment(entry).and_then(|source| {
            inbox::around(comments.iter().find(|it| it.id == source.origin.key())?, source.said())
        });
        convention
    });
    page(&paging, items.collect(), total)
}

/// From the stored listing, unless that is behind or names an issue that has become private.
fn entries(
    issued: &Issued,
    list: ConventionList,
    places: &Range<usize>,
) -> Result<(Vec<Entry>, usize), Failure> {
    if !issued.sources_changed
        && let Some(stored) = issued.listing.read(list, places, |key| store::read(key).ok()?)
    {
        let origins = || stored.0.iter().flat_map(Entry::origins);
        if origins().all(basis::still_visible(origins())?) {
            return Ok(stored);
        }
    }
    let catalog = basis::catalog(&*Stored::load()?, &*Stored::load()?)?;
    let all = catalog.list(list);
    Ok((
        all.iter().skip(places.start).take(places.len()).map(|it| (*it).clone()).collect(),
        all.len(),
    ))
}

pub fn with_ids(ids: &[String]) -> Result<Vec<Comment>, Failure> {
    if ids.is_empty() {
        Ok(Vec::new())
    } else {
        comments::with_ids(ids).could_not("read people's comments")
    }
}

fn paging(request: &Request) -> Result<Filter, Failure> {
    board_member(request)?;
    let of_paging =
        |name: &str| optional_query(request, name).filter(|_| ["limit", "cursor"].contains(&name));
    Filter::parse(of_paging).map_err(|why| Failure::new(400, why))
}

/// Which of its values a parameter has. The first is its default.
pub fn choice(request: &Request, name: &str, values: &[&str]) -> Result<usize, Failure> {
    let Some(given) = optional_query(request, name) else { return Ok(0) };
    let invalid =
        || Failure::new(400, format!("The query's {name} must be one of {}.", values.join(", ")));
    values.iter().position(|value| *value == given).ok_or_else(invalid)
}

fn page<T: Serialize>(paging: &Filter, items: Vec<T>, total: usize) -> Answer {
    let end = paging.offset.saturating_add(paging.limit);
    let mut page = Page { items, total, next: (end < total).then(|| end.to_string()) };
    paging.shorten(&mut page);
    reply(200, &page)
}
