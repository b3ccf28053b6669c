//! One short slice of reading people's comments, and their reasons for rejecting proposals.

use kiki_core::{
    guidance::{Corrections, Reviews, corrections::Written, is_time_to_recheck, statement::Origin},
    proposals::{Ledger, Rejection},
};
use kiki_wit::{
    comments::{self, Position},
    tracker,
};

use super::basis::{change_corrections, still_visible};
use crate::{Failure, Session, failure::CouldNot, store::Stored};

const PAGE: u32 = 200;
const MAX_PAGES: usize = 5;

pub fn slice(
    session: &Session,
    corrections: &mut Stored<Corrections>,
    manual: bool,
) -> Result<(), Failure> {
    let Ok(settings) = &session.settings.guidance else { return Ok(()) };
    let rechecks = manual || is_time_to_recheck(session.now);
    let shown = rechecks.then(|| still_visible(corrections.origins())).transpose()?;
    change_corrections(corrections, |corrections| {
        if settings.editor_agent_id.is_some() {
            corrections.welcome_editor();
        }
        shown.into_iter().for_each(|shown| corrections.retain(shown));
        if settings.learn_from_comments { read(session, corrections) } else { Ok(()) }
    })?
}

/// What was read before a failure is kept.
fn read(session: &Session, corrections: &mut Corrections) -> Result<(), Failure> {
    let (reviews, mut written) = (Stored::<Reviews>::load()?, Vec::new());
    let comments = read_comments(session, corrections, &mut written);
    let rejections = rejections().map(|all| {
        let reasons = all.into_iter().map(|it| {
            let origin = Origin::Rejection { issue: it.issue, identifier: it.identifier };
            // Each reply in Slack is a sentence of its own.
            Written { text: it.reason.replace(" / ", "\n"), at: it.at, origin }
        });
        written.extend(reasons.filter(|reason| corrections.pass_rejection(reason, session.now)));
    });
    if !written.is_empty() {
        corrections.learn(written, &reviews, session.now);
    }
    comments.and(rejections)
}

fn read_comments(
    session: &Session,
    corrections: &mut Corrections,
    written: &mut Vec<Written>,
) -> Result<(), Failure> {
    let mut after = corrections.position(session.now);
    for _ in 0..MAX_PAGES {
        let page = comments::by_people(&after, PAGE).could_not("read people's comments")?;
        corrections.is_caught_up = page.len() < PAGE as usize;
        after = page.last().map_or(after, |last| Position { at: last.at, id: last.id.clone() });
        written.extend(corrections.pass(page, session.now));
        if corrections.is_caught_up {
            break;
        }
    }
    Ok(())
}

/// The recent rejections that came with a reason, but for those of private issues.
fn rejections() -> Result<Vec<Rejection>, Failure> {
    let mut rejections = Vec::from_iter(Stored::<Ledger>::load()?.rejections());
    if !rejections.is_empty() {
        let issues = Vec::from_iter(rejections.iter().map(|it| it.issue.clone()));
        let visible = tracker::visible(&issues).could_not("read the proposals' issues")?;
        rejections.retain(|it| visible.contains(&it.issue));
    }
    Ok(rejections)
}
