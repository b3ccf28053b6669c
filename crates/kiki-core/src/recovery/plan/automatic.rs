//! The fixes that a setting starts.

use crate::{
    recovery::{
        company::{Company, has_blockers},
        diagnosis::{Evidence, Stall},
        fixes::{Fixes, Requester},
        remedies::Remedy,
    },
    settings::{Mode, Reaper},
    time::Instant,
};

pub struct Rule {
    /// The setting's key.
    pub setting: &'static str,
    is_on: fn(&Reaper) -> bool,
    fits: fn(&Stall) -> bool,
    pub remedy: Remedy,
    /// Completes "Would …" in the journal.
    pub would: &'static str,
}

const RULES: &[Rule] = &[Rule {
    setting: "reaper.brake",
    is_on: |settings| settings.brake,
    fits: |stall| matches!(stall.evidence(), Evidence::Looping(_)) && !has_blockers(stall.issue),
    remedy: Remedy::Brake,
    would: "stop its loop with the brake.",
}];

/// The rule that applies to the stall, and the earliest time at which it may start a fix.
pub fn rule_for(
    company: &Company,
    fixes: &Fixes,
    stall: &Stall,
) -> Option<(&'static Rule, Instant)> {
    let settings = company.settings;
    let rule = RULES.iter().find(|rule| (rule.is_on)(settings) && (rule.fits)(stall))?;
    let latest = fixes.list.iter().rfind(|fix| {
        fix.subject.issue_id == stall.issue.id
            && matches!(&fix.by, Requester::Setting(key) if key == rule.setting)
    });
    // Observing cures nothing, so it would say the same again and again.
    let rest = if settings.mode == Mode::Act { settings.stall_after } else { settings.cooldown };
    // A trouble that began after that fix is a new one.
    let latest = latest.filter(|fix| settings.mode != Mode::Act || fix.at >= stall.trouble.since);
    Some((rule, latest.map_or(0, |fix| fix.at.min(company.now) + rest.0)))
}
