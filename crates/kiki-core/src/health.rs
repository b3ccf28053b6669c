//! The checklist: whether each feature works and, if not, what to fix.

use serde::Serialize;
use ts_rs::TS;

use crate::settings::{Invalid, Mode, Settings, label, tokens::without_tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    Settings,
    Recovery,
    Slack,
    Webhook,
    Proposals,
    Signals,
    Guidance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Health {
    Off,
    Working,
    /// It works, but an operator should know.
    Warning,
    Broken,
}

/// One line of the checklist. A warning or a broken check is also one of the status's `problems`,
/// so its `detail` is a whole sentence that names the setting and says what to fix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Check {
    pub feature: Feature,
    /// What was checked, such as `PO agent`.
    pub name: String,
    pub state: Health,
    pub detail: String,
}

impl Feature {
    pub fn check(self, name: &str, state: Health, detail: impl Into<String>) -> Check {
        Check { feature: self, name: name.to_owned(), state, detail: without_tokens(detail.into()) }
    }
}

/// The details of the warnings and the broken checks, each once.
pub fn problems(checks: &[Check]) -> Vec<String> {
    let mut problems = Vec::new();
    for check in checks {
        if matches!(check.state, Health::Warning | Health::Broken)
            && !problems.contains(&check.detail)
        {
            problems.push(check.detail.clone());
        }
    }
    problems
}

pub fn settings_checks(settings: &Settings, were_saved: bool) -> Vec<Check> {
    let check = |state, detail: String| Feature::Settings.check("Settings", state, detail);
    if !were_saved {
        let fix = "Kiki has not been started, so Paperclip runs none of its jobs for this company. \
                   An instance admin can press \"Start observing\" on Kiki's page.";
        return vec![check(Health::Broken, fix.into())];
    }
    let line = |state| move |invalid: &Invalid| check(state, invalid.to_string());
    let mut checks: Vec<_> = settings.errors().iter().map(line(Health::Broken)).collect();
    checks.extend(settings.warnings().iter().map(line(Health::Warning)));
    if checks.is_empty() {
        checks.push(check(Health::Working, "Saved and valid.".into()));
    }
    checks
}

/// No warning, since it is how Paperclip comes and Kiki cannot change it.
pub fn logins_check(has_logins: bool) -> Option<Check> {
    let detail = "This Paperclip has no logins, so any local process, an agent included, can \
                  approve proposals and rules, press fixes and change these settings. Run it with \
                  logins if approvals must hold against your own agents.";
    (!has_logins).then(|| Feature::Settings.check("Logins", Health::Off, detail))
}

/// Why no incident goes out, even by a way that works, as the end of a sentence.
pub fn why_nothing_is_posted(settings: &Settings) -> Option<String> {
    let mode = match settings.reaper.as_ref().map(|reaper| reaper.mode) {
        Ok(Mode::Act) => return None,
        Ok(Mode::Observe) => "observe",
        Ok(Mode::Off) => "off",
        Err(_) => {
            return Some("no incident will be posted until recovery's settings are valid".into());
        }
    };
    let field = label("reaper.mode");
    Some(format!("no incident will be posted while {field} is \"{mode}\", only in \"act\""))
}
