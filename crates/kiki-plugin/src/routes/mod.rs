//! Which code answers each route of `plugin.toml`, and what routes share.

mod reset;

use kiki_core::settings::Settings;
use kiki_wit::hooks::{Caller, Request, Response};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use crate::{Failure, Session, status};

pub type Answer = Result<Response, Failure>;

pub fn answer(request: &Request) -> Answer {
    let route: fn(&Session, &Request) -> Answer = match request.route.as_str() {
        "check-settings" => return check_settings(&request.body),
        "status" => status::answer,
        "issue-history" => crate::recovery::issue_history,
        "exempt" => crate::recovery::exempt,
        "wake-now" => crate::recovery::wake_now,
        "acknowledge" => crate::incidents::acknowledge,
        "snooze" => crate::incidents::snooze,
        "reset-state" => reset::answer,
        "propose" => crate::proposals::propose,
        "decide-proposal" => crate::proposals::decide_on_page,
        "analyse-now" => crate::proposals::analyse_now,
        "profile" => crate::guidance::show_profile,
        "patch-profile" => crate::guidance::patch_profile,
        "review-convention" => crate::guidance::review_convention,
        "guidance" => crate::guidance::agent_guidance,

        unknown => return Err(Failure::new(404, format!("Kiki has no route {unknown:?}."))),
    };
    route(&Session::open()?, request)
}

/// The admin form's test button.
fn check_settings(json: &str) -> Answer {
    let (errors, warnings): (Vec<String>, _) = match Settings::parse(json) {
        Ok(read) => (read.errors().iter().map(ToString::to_string).collect(), read.warnings()),
        Err(invalid) => (vec![invalid.to_string()], Vec::new()),
    };
    reply(200, &json!({ "errors": errors, "warnings": warnings }))
}

pub fn reply(status: u16, body: &impl Serialize) -> Answer {
    Ok(Response { status, body: serde_json::to_string(body).expect("replies have string keys") })
}

/// The calling board member's id. Paperclip checks this too, but no host is trusted to.
pub fn board_member(request: &Request) -> Result<&str, Failure> {
    match &request.caller {
        Caller::Board(user) => Ok(user),
        Caller::Agent(_) => Err(Failure::new(403, "Only a board member may do this.")),
    }
}

pub fn body<T: DeserializeOwned>(request: &Request) -> Result<T, Failure> {
    serde_json::from_str(&request.body)
        .map_err(|error| Failure::new(400, format!("The request's body is not valid: {error}.")))
}

pub fn query<'a>(request: &'a Request, name: &str) -> Result<&'a str, Failure> {
    let found = request.query.iter().find(|(key, _)| key == name);
    let missing = || Failure::new(400, format!("The query needs {name}."));
    found.map(|(_, value)| value.as_str()).ok_or_else(missing)
}
