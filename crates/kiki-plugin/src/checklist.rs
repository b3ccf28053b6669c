//! Whether each feature works now.

use kiki_core::{api::checklist::Checklist, health::problems, slack::is_awaited};
use kiki_wit::hooks::Request;

use crate::{
    Session,
    exchange::{Answer, Route, board_member, reply},
    overview, slack,
};

pub const ROUTES: &[Route] = &[("checklist", show), ("check-again", check_again)];

fn show(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let checks = overview::checks(session);
    let checklist = Checklist {
        problems: problems(&checks),
        is_current: slack::is_current(session),
        is_complete: !checks.iter().any(is_awaited),
        slack_names: slack::names(session),
        checks,
    };
    reply(200, &checklist)
}

/// Only Slack's lines come from memory. The others are worked out on each request.
fn check_again(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    slack::check_again(session)?;
    show(session, request)
}
