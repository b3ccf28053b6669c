//! Everything that is wrong with settings that have not been saved yet.

use kiki_wit::{agents::Agent, projects::Project};
use serde_json::Value;

use crate::{
    api::settings::DraftCheck,
    names,
    recovery::fallback::Entry,
    settings::{Invalid, Settings, label, tokens, values},
    slack::{channels_in_use, is_user_id},
    text::one_line,
};

const AGENTS: [&str; 4] = [
    "reaper.leadAgentId",
    "proposals.poAgentId",
    "proposals.assigneeAgentId",
    "guidance.editorAgentId",
];
const SLACK_PEOPLE: [&str; 2] = ["slack.responders", "proposals.approvers"];

/// What the names in a company's settings can refer to.
pub struct Directory<'a> {
    pub agents: &'a [Agent],
    pub projects: &'a [Project],
    pub is_time_zone: fn(&str) -> bool,
}

/// A mistake that `saved` has too stops no save, so that Kiki can always be switched off. Only
/// starting to act waits for every mistake in recovery.
pub fn check_draft(draft: &Value, saved: &Value, directory: &Directory) -> DraftCheck {
    let (mistakes, warnings) = objections(draft, directory);
    let (known, _) = objections(saved, directory);
    let acts = |settings| value_of(settings, "reaper.mode") == "act";
    let starts_acting = acts(draft) && !acts(saved);
    let stops =
        |it: &&Invalid| !known.contains(it) || starts_acting && it.field.starts_with("reaper.");
    let blocking = mistakes.iter().filter(stops).map(|it| it.field.clone()).collect();
    DraftCheck { mistakes, warnings, blocking }
}

/// The mistakes and the warnings.
fn objections(draft: &Value, directory: &Directory) -> (Vec<Invalid>, Vec<Invalid>) {
    let settings = match Settings::parse(&draft.to_string()) {
        Ok(settings) => settings,
        Err(invalid) => return (vec![invalid], Vec::new()),
    };
    let (mut mistakes, mut warnings) = (settings.errors().to_vec(), settings.warnings());
    mistakes.extend(unknown_names(draft, directory));
    mistakes.extend(bad_fallbacks(&settings, directory));
    mistakes.extend(SLACK_PEOPLE.into_iter().filter_map(|key| not_a_user_id(draft, key)));
    warnings.extend(missing_token(&settings));
    (mistakes, warnings)
}

/// Null if it holds a token, which reading the settings has refused and nothing may quote.
fn value_of<'a>(draft: &'a Value, key: &str) -> &'a Value {
    let value = key.split('.').fold(draft, |section, name| &section[name]);
    if tokens::is_in(value) { &Value::Null } else { value }
}

fn unknown_names(draft: &Value, directory: &Directory) -> Vec<Invalid> {
    let mut mistakes = Vec::new();
    let mut check = |key, objection: &dyn Fn(&str) -> Option<String>| {
        let typed = value_of(draft, key).as_str().map(str::trim).filter(|text| !text.is_empty());
        mistakes.extend(typed.and_then(objection).map(|reason| Invalid::new(key, reason)));
    };
    for key in AGENTS {
        check(key, &|typed| names::find_agent(typed, directory.agents).err());
    }
    check("proposals.projectId", &|typed| names::find_project(typed, directory.projects).err());
    check("signals.timeZone", &|typed| {
        let reason = format!("{:?} is not a time zone such as Europe/Paris", one_line(typed, 80));
        (!(directory.is_time_zone)(typed)).then_some(reason)
    });
    mistakes
}

fn bad_fallbacks(settings: &Settings, directory: &Directory) -> Vec<Invalid> {
    let entries = settings.reaper.iter().flat_map(|it| Entry::all(&it.fallbacks, directory.agents));
    entries.filter_map(Result::err).collect()
}

fn not_a_user_id(draft: &Value, key: &str) -> Option<Invalid> {
    let entries = values::list(value_of(draft, key)).ok()?;
    let doubtful = entries.iter().find(|entry| *entry != "*" && !is_user_id(entry))?;
    let reason = format!("{:?} is not a Slack user id, such as U012AB3CD", one_line(doubtful, 40));
    Some(Invalid::new(key, reason))
}

fn missing_token(settings: &Settings) -> Option<Invalid> {
    settings.slack.as_ref().ok().filter(|slack| !slack.bot_token)?;
    let reads = settings.signals.as_ref().is_ok_and(|signals| signals.enabled);
    let needed_by = channels_in_use(settings).first().map(|(key, _)| *key);
    let needed_by = label(needed_by.or(reads.then_some("signals.enabled"))?);
    Some(Invalid::new("slack.botToken", format!("\"{needed_by}\" does nothing without it")))
}
