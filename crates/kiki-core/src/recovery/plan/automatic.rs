//! The fixes that a setting starts. None clears an issue's limits, and progress clears their counts.

use std::rc::Rc;

use super::spares::untried;
use crate::{
    last_words::Gist,
    recovery::{
        company::{Company, failed_run, has_blockers, may_work},
        diagnosis::{Evidence, Parking, Stall},
        fallback::Spare,
        incidents::Incident,
        records::IssueRecords,
        remedies::{Remedy, fall_back},
    },
    settings::{Mode, Reaper},
    time::Instant,
};

pub struct Rule {
    /// The setting's key.
    pub setting: &'static str,
    is_on: fn(&Reaper) -> bool,
    pub fits: fn(&Company, &Stall) -> bool,
    pub cure: Cure,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cure {
    /// At most this many times for an issue.
    Remedy(Remedy, u32),
    /// Each entry of the setting, once for an issue and a failure.
    Spares,
    /// The issue goes on through its reminders and its hand-over, which have their own limits.
    Reminders,
}

/// The first that applies is taken.
pub const RULES: &[Rule] = &[
    Rule {
        setting: "reaper.brake",
        is_on: |settings| settings.brake,
        fits: |_, it| matches!(it.evidence(), Evidence::Looping(_)) && !has_blockers(it.issue),
        cure: Cure::Remedy(Remedy::Brake, 3),
    },
    Rule {
        setting: "reaper.freshSession",
        is_on: |settings| settings.fresh_session,
        fits: |_, stall| {
            matches!(stall.evidence(), Evidence::Failing(it) if it.blames_the_conversation())
                && failed_run(stall.issue).is_some()
                && !(stall.is_unfixed || stall.issue.awaits_reconciling)
                && may_work(stall.trouble.agent)
        },
        cure: Cure::Remedy(Remedy::FreshSession, 2),
    },
    Rule {
        setting: "reaper.fallbacks",
        is_on: |settings| !settings.fallbacks.is_empty(),
        fits: |company, stall| {
            // After a spent quota, Paperclip may set a monitor for the reset time.
            let is_monitored =
                stall.issue.next_check_at.is_some() && failed_run(stall.issue).is_some();
            (stall.wakeable || is_monitored) && fall_back::fits(company, stall)
        },
        cure: Cure::Spares,
    },
    Rule {
        setting: "reaper.recoverParked",
        is_on: |settings| settings.recover_parked,
        fits: |_, stall| {
            matches!(stall.evidence(), Evidence::Parked(Parking::ByPaperclip))
                && stall.said.is_none_or(|said| said.gist != Gist::Asks)
        },
        cure: Cure::Reminders,
    },
];

impl Rule {
    pub fn remedy(&self) -> Option<Remedy> {
        match self.cure {
            Cure::Remedy(remedy, _) => Some(remedy),
            Cure::Spares => Some(Remedy::FallBack),
            Cure::Reminders => None,
        }
    }
}

/// The rule that starts a fix for the stall, the earliest time at which it may, and the spares that
/// it can choose from.
pub fn rule_for<'a>(
    company: &'a Company<'a>,
    records: &IssueRecords,
    stall: &Rc<Stall<'a>>,
) -> Option<(&'static Rule, Instant, Vec<&'a Spare>)> {
    let settings = company.settings;
    let mut rules = RULES.iter().filter(|it| (it.is_on)(settings) && (it.fits)(company, stall));
    rules.find_map(|rule| {
        let history = records.history(&stall.issue.id);
        let (uses, last_at) = history.and_then(|it| it.fixed_by.get(rule.setting).copied()).unzip();
        let spares =
            if rule.cure == Cure::Spares { untried(company, records, stall) } else { vec![] };
        let rest = match rule.cure {
            Cure::Remedy(remedy, most) if uses.unwrap_or(0) < most => {
                remedy.offer(company, &Incident::of_one(String::new(), stall))?;
                // A trouble that began after the last fix is a new one.
                if last_at >= Some(stall.trouble.since) { settings.stall_after.0 } else { 0 }
            }
            Cure::Spares if !spares.is_empty() => 0,
            _ => return None,
        };
        // Observing cures nothing, so it would say the same again and again.
        let rest = if settings.mode == Mode::Act { rest } else { settings.cooldown.0 };
        Some((rule, last_at.map_or(0, |at| at.min(company.now) + rest), spares))
    })
}
