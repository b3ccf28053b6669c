//! Which code answers each route of `plugin.toml`.

use kiki_core::settings::Settings;
use kiki_wit::hooks::Request;
use serde_json::json;

use crate::{
    Failure, Session, documents,
    exchange::{Answer, Route, reply},
    guidance, proposals, recovery, status,
};

const ROUTES: &[&[Route]] = &[
    &[("status", status::answer), ("reset-state", documents::reset)],
    recovery::ROUTES,
    proposals::ROUTES,
    guidance::ROUTES,
];

pub fn answer(request: &Request) -> Answer {
    if request.route == "check-settings" {
        return check_settings(&request.body);
    }
    let found = ROUTES.iter().copied().flatten().find(|(key, _)| *key == request.route);
    let unknown = || Failure::new(404, format!("Kiki has no route {:?}.", request.route));
    found.ok_or_else(unknown)?.1(&Session::open()?, request)
}

/// The admin form's test button.
fn check_settings(json: &str) -> Answer {
    let (errors, warnings): (Vec<String>, _) = match Settings::parse(json) {
        Ok(read) => (read.errors().iter().map(ToString::to_string).collect(), read.warnings()),
        Err(invalid) => (vec![invalid.to_string()], Vec::new()),
    };
    reply(200, &json!({ "errors": errors, "warnings": warnings }))
}
