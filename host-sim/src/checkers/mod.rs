//! Invariants that every replay must keep. They know Kiki's promises, not its code.
//!
//! Where a promise can be read in two ways they take the looser, so a violation is always a bug.

mod approvals;
mod bounded;
mod budget;
mod ends;
mod fallbacks;
mod hands_off;
mod honest;
mod known_failure;
mod limits;
mod mandates;
mod observe;
mod once;
mod one_decision;
mod overrides;
mod people;
mod private;
mod probes;
mod progress;
mod promised;
mod references;
mod remedies;
mod settled;
#[cfg(test)]
mod tests;
mod truth;
mod yields;

use serde_json::Value;

use self::promised::Promised;
use crate::journal::{Entry, Fact};
use crate::scenario::Scenario;
use crate::world::World;

pub struct Violation {
    pub rule: &'static str,
    pub at: i64,
    pub issue: Option<String>,
    pub text: String,
}

/// Reads the journal in order, and says what is wrong with an entry.
trait Checker {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String>;

    /// In a world that must settle: each issue that is left wrong at the end, and how.
    fn settle(&self, _: &World, _: &Promised) -> Vec<(String, String)> {
        Vec::new()
    }
}

pub fn check(world: &World, status: &Value, scenario: &Scenario) -> Vec<Violation> {
    let mut checkers: Vec<(&str, Box<dyn Checker>)> = vec![
        ("limits", Box::<limits::Limits>::default()),
        ("budget", Box::<budget::Budget>::default()),
        ("hands-off", Box::new(hands_off::HandsOff)),
        ("observe", Box::new(observe::Observe)),
        ("approvals", Box::<approvals::Approvals>::default()),
        ("one-decision", Box::<one_decision::OneDecision>::default()),
        ("once", Box::<once::Once>::default()),
        ("people", Box::<people::People>::default()),
        ("probes", Box::<probes::Probes>::default()),
        ("remedies", Box::<remedies::Remedies>::default()),
        ("yields", Box::<yields::Yields>::default()),
        ("known-failure", Box::<known_failure::KnownFailure>::default()),
        ("honest", Box::<honest::Honest>::default()),
        ("overrides", Box::<overrides::Overrides>::default()),
        ("fallbacks", Box::<fallbacks::Fallbacks>::default()),
        ("references", Box::new(references::References)),
        ("private", Box::<private::Private>::default()),
    ];
    let mut promised = Promised::default();
    let mut violations = Vec::new();
    for entry in &world.journal {
        if let Fact::Settings(settings) = &entry.fact {
            promised.update(settings);
        }
        promised.follow_mandates(entry);
        for (rule, checker) in &mut checkers {
            violations.extend(checker.see(entry, &promised).map(|text| Violation {
                rule,
                at: entry.at,
                issue: entry.issue_id().map(String::from),
                text,
            }));
        }
    }
    let at_end = |rule, issue, text| Violation { rule, at: scenario.until.0, issue, text };
    violations.extend(bounded::check(world, scenario).map(|text| at_end("bounded", None, text)));
    let endless = ends::check(world, &promised, scenario).into_iter();
    violations.extend(endless.map(|text| at_end("ends", None, text)));
    if scenario.settles_after.is_some() {
        for (rule, checker) in &checkers {
            let left = checker.settle(world, &promised).into_iter();
            violations.extend(left.map(|(issue, text)| at_end(rule, Some(issue), text)));
        }
        let unsettled = settled::check(world, status, &promised, scenario).into_iter();
        violations.extend(unsettled.map(|(issue, text)| at_end("settled", Some(issue), text)));
    }
    violations
}

/// The first complaint whose condition holds.
fn first<const N: usize>(complaints: [(bool, &str); N]) -> Option<&str> {
    complaints.into_iter().find(|(applies, _)| *applies).map(|(_, complaint)| complaint)
}
