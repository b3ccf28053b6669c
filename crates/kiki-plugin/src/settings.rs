//! Validates settings before they are saved.

use kiki_core::{
    settings::{Invalid, Settings},
    settings_page::{self, Directory},
};
use kiki_wit::{context, hooks::Request, projects};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Session,
    exchange::{Answer, Route, board_member, body, reply},
    failure::CouldNot,
};

pub const ROUTES: &[Route] = &[("check-draft", check_draft)];

#[derive(Deserialize)]
struct Draft {
    settings: Value,
    /// What they would replace.
    saved: Option<Value>,
}

fn check_draft(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let Draft { settings, saved } = body(request)?;
    let directory = Directory {
        agents: session.agents()?,
        projects: &projects::all().could_not("list the projects")?,
        is_time_zone: |zone| context::zone_spans(zone, 0, 0).is_some(),
    };
    reply(200, &settings_page::check_draft(&settings, &saved.unwrap_or(json!({})), &directory))
}

/// Paperclip's `/config/test`, which names no company, so agents and projects cannot be looked up.
pub fn check_without_company(json: &str) -> Answer {
    let (errors, warnings) = match Settings::parse(json) {
        Ok(read) => (read.errors().to_vec(), read.warnings()),
        Err(invalid) => (vec![invalid], Vec::new()),
    };
    let sentences = |all: Vec<Invalid>| Vec::from_iter(all.iter().map(Invalid::to_string));
    reply(200, &json!({ "errors": sentences(errors), "warnings": sentences(warnings) }))
}
