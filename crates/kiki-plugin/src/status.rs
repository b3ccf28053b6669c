//! `GET /status`: each feature adds its checks and its part of the answer.

use std::collections::BTreeMap;

use kiki_core::health::{Check, Feature, Health, problems, settings_checks};
use kiki_wit::hooks::Request;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::{
    Failure, Session,
    exchange::{Answer, board_member, reply},
};

type Reporter = fn(&Session, &mut Status) -> Result<(), Failure>;

/// A reporter that fails becomes a broken check, and the others still report.
const REPORTERS: &[(Feature, Reporter)] = &[
    (Feature::Settings, report_settings),
    (Feature::Recovery, crate::recovery::report),
    (Feature::Recovery, crate::recovery::report_results),
    (Feature::Slack, crate::slack::report),
    (Feature::Proposals, crate::proposals::report),
    (Feature::Signals, crate::guidance::report_signals),
    (Feature::Guidance, crate::guidance::report_guidance),
    (Feature::Guidance, crate::reach::report_editor),
    // One line for each feature.
];

#[derive(Default)]
pub struct Status {
    /// The caller will show nothing but the checks, so a reporter may spare itself costly work.
    pub wants_only_checks: bool,
    checks: Vec<Check>,
    fields: BTreeMap<String, Box<RawValue>>,
}

impl Status {
    pub fn check(&mut self, check: Check) {
        self.checks.push(check);
    }

    /// Each field of `part` becomes a top-level field of the answer.
    pub fn add(&mut self, part: &impl Serialize) {
        let text = serde_json::to_string(part).expect("the status has string keys");
        let fields: BTreeMap<_, _> = serde_json::from_str(&text).expect("a part is a struct");
        self.fields.extend(fields);
    }

    /// Sets a top-level field of the answer.
    pub fn set(&mut self, field: &'static str, value: &impl Serialize) {
        self.fields.insert(field.into(), to_raw_value(value).expect("the status has string keys"));
    }
}

pub fn answer(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let mut status = gather(session, false);
    let checks = std::mem::take(&mut status.checks);
    status.set("problems", &problems(&checks));
    status.set("checks", &checks);
    reply(200, &status.fields)
}

pub fn checks(session: &Session) -> Vec<Check> {
    gather(session, true).checks
}

fn gather(session: &Session, wants_only_checks: bool) -> Status {
    let mut status = Status { wants_only_checks, ..Status::default() };
    // Callers rely on these even when their feature cannot report.
    status.set("lastSweepAt", &());
    for list in ["stalls", "incidents", "proposals"] {
        status.set(list, &[(); 0]);
    }
    for (feature, report) in REPORTERS {
        if let Err(failure) = report(session, &mut status) {
            status.check(feature.check("Status", Health::Broken, failure.message));
        }
    }
    let mut damaged = crate::documents::checks();
    damaged.retain(|it| status.checks.iter().all(|known| known.detail != it.detail));
    status.checks.extend(damaged);
    status
}

fn report_settings(session: &Session, status: &mut Status) -> Result<(), Failure> {
    status.set("now", &kiki_core::time::iso(session.now));
    status.set("settingsSaved", &session.settings_saved);
    status.checks.extend(settings_checks(&session.settings, session.settings_saved));
    Ok(())
}
