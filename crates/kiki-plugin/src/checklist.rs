//! Whether each feature works now.

use kiki_core::{api::checklist::Checklist, health::problems};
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
    let is_current = slack::is_current(session);
    reply(200, &Checklist { problems: problems(&checks), checks, is_current })
}

/// Only Slack's lines come from memory. The others are worked out on each request.
fn check_again(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    slack::check_again(session)?;
    show(session, request)
}
