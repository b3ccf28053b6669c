//! Which code answers each route of `plugin.toml`.

use kiki_core::quote;
use kiki_wit::hooks::Request;

use crate::{
    Failure, Session, alerts, checklist, documents,
    exchange::{Answer, Route},
    failure::CouldNot,
    guidance, overview, proposals, recovery,
    sentences::with_names,
    settings, slack,
};

const ROUTES: &[&[Route]] = &[
    &[("reset-state", documents::reset)],
    overview::ROUTES,
    checklist::ROUTES,
    settings::ROUTES,
    slack::ROUTES,
    alerts::webhook::ROUTES,
    recovery::ROUTES,
    proposals::ROUTES,
    guidance::ROUTES,
];

pub fn answer(request: &Request) -> Answer {
    if request.route == "check-settings" {
        return settings::check_without_company(&request.body);
    }
    let found = ROUTES.iter().copied().flatten().find(|(key, _)| *key == request.route);
    let unknown = || Failure::new(404, format!("Kiki has no route {:?}.", request.route));
    let mut response = found.ok_or_else(unknown)?.1(&Session::open()?, request)?;
    response.body = quote::inside_json(&with_names(&response.body).could_not("read an issue")?);
    Ok(response)
}
