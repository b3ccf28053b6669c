//! Recovery's lines of the checklist.

use kiki_wit::agents::{Agent, Availability};

use super::last_sweep::LastSweep;
use crate::{
    api::recovery::Counts,
    health::{Check, Feature, Health},
    names::{self, name},
    recovery::fallback::Entry,
    settings::{Mode, Reaper, about},
    text::{count, few},
    time::{Instant, MINUTE, Span, from_iso},
};

/// Sweeps are due every minute, and Paperclip starts them up to half a minute late.
const OVERDUE: i64 = 5 * MINUTE;

pub fn sweep_check(
    now: Instant,
    settings: &Reaper,
    settings_saved: bool,
    last: &LastSweep,
) -> Check {
    let age = last.swept_at.filter(|_| !last.was_off).map(|at| now - at);
    let (state, detail) = match (age, &last.failure) {
        _ if settings.mode == Mode::Off => (Health::Off, about("reaper.mode", "it is off.")),
        _ if !settings_saved => (Health::Off, "Sweeps start once settings are saved.".into()),
        (_, Some(failure)) => (Health::Broken, failure.clone()),
        (None, _) => (Health::Off, "No sweep yet. The first is due within two minutes.".into()),
        (Some(age), _) if age > OVERDUE => {
            let advice = "See whether the heartbeat job is paused or failing, or another plugin's \
                          long job holds up Paperclip's schedule.";
            (Health::Broken, format!("The last sweep was {} ago. {advice}", Span(age)))
        }
        (Some(age), _) if settings.mode == Mode::Observe => {
            (Health::Working, format!("{} ago, observing only.", Span(age)))
        }
        (Some(age), _) => (Health::Working, format!("{} ago.", Span(age))),
    };
    Feature::Recovery.check("Last sweep", state, detail)
}

pub fn lead_check(settings: &Reaper, agents: &[Agent]) -> Option<Check> {
    let typed = settings.lead_agent_id.as_ref().filter(|_| settings.reassign_to_lead)?;
    let cannot = |lead, why| {
        let complaint = format!("{} {why}. Escalations go to a person.", name(lead));
        (Health::Warning, about("reaper.leadAgentId", complaint))
    };
    let (state, detail) = match names::agent("reaper.leadAgentId", typed, agents) {
        Err(why) => (Health::Broken, format!("{why} Escalations go to a person.")),
        Ok(lead) if lead.availability == Availability::Paused => cannot(lead, "is paused"),
        Ok(lead) if lead.availability != Availability::Available => cannot(lead, "cannot run"),
        Ok(lead) if !lead.wakes_on_demand => cannot(lead, "takes no wakes"),
        Ok(lead) => (Health::Working, format!("{} ({})", name(lead), lead.id)),
    };
    Some(Feature::Recovery.check("Lead agent", state, detail))
}

pub fn fallbacks_check(settings: &Reaper, agents: &[Agent]) -> Option<Check> {
    let entries = Entry::all(&settings.fallbacks, agents).zip(1..);
    let mistakes = Vec::from_iter(entries.filter_map(|(entry, number)| {
        Some(format!("entry {number} is not used: {}", entry.err()?.reason))
    }));
    let (state, detail) = match (settings.fallbacks.len(), mistakes.len()) {
        (0, _) => return None,
        (_, 0) => (
            Health::Working,
            "Every entry can be used. A model is first tried when it is needed.".into(),
        ),
        (_, all) => {
            let mistakes = few(mistakes.into_iter(), all, 3, "; ");
            (Health::Broken, about("reaper.fallbacks", format!("{mistakes}.")))
        }
    };
    Some(Feature::Recovery.check("Fallbacks", state, detail))
}

pub fn budget_check(now: Instant, counts: &Counts) -> Option<Check> {
    let held = counts.held_back.as_ref()?;
    let [next, last] = [&held.next_at, &held.last_at].map(|at| {
        match at.as_deref().and_then(from_iso).map_or(0, |at| (at - now + MINUTE - 1) / MINUTE) {
            ..=0 => "in the next sweep".into(),
            minutes => format!("in {}", Span(minutes * MINUTE)),
        }
    });
    let turns = match next == last {
        true => format!("The next turn is {next}."),
        false => format!("The next turn is {next}, and the last is {last}."),
    };
    let complaint = format!("the wake budget holds back {}. {turns}", count(held.issues, "issue"));
    Some(Feature::Recovery.check(
        "Wake budget",
        Health::Warning,
        about("reaper.wakesPerHour", complaint),
    ))
}

pub fn unknown_values_check(counts: &Counts) -> Option<Check> {
    let detail = format!(
        "Paperclip gives a value that Kiki does not know, so Kiki leaves these alone: {}. A newer \
         Kiki may know it.",
        counts.not_understood.as_ref()?
    );
    Some(Feature::Recovery.check("Unknown values", Health::Warning, detail))
}
