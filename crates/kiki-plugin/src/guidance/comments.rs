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

pub fn slice(session: &Session, manual: bool) -> Result<(), Failure> {
    let Ok(settings) = &session.settings.guidance else { return Ok(()) };
    let (has_editor, rechecks) =
        (settings.editor_agent_id.is_some(), manual || is_time_to_recheck(session.now));
    if !settings.learn_from_comments && !has_editor && !rechecks {
        return Ok(());
    }
    let mut corrections = Stored::<Corrections>::load()?;
    let shown = rechecks.then(|| still_visible(corrections.origins())).transpose()?;
    change_corrections(&mut corrections, |corrections| {
        corrections.want_editor(has_editor);
        shown.into_iter().for_each(|shown| corrections.retain(shown));
        if settings.learn_from_comments { read(session, corrections) } else { Ok(()) }
    })?
}

/// What was read before a failure is kept.
fn read(session: &Session, corrections: &mut Corrections) -> Result<(), Failure> {
    let (reviews, mut written) = (Stored::<Reviews>::load()?, Vec::new());
    let comments = read_comments(session, corrections, &mut written);
    let rejections = rejections().map(|all| {
        let new =
            all.into_iter().filter(|it| corrections.pass_rejection(&it.issue, it.at, session.now));
        written.extend(new.map(|it| {
            let origin = Origin::Rejection { issue: it.issue, identifier: it.identifier };
            Written { text: it.reason, at: it.at, origin }
        }));
    });
    if !written.is_empty() {
        corrections.learn(written, &reviews);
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
