//! "Fixed" and "stopped" agree with the world.

use std::collections::{HashMap, HashSet};

use super::{Checker, Promised};
use crate::bindings::tracker::{Actor, Change, Status};
use crate::journal::{Entry, Fact, names};

#[derive(Default)]
pub struct Honest {
    /// By the place of their mandate.
    fixes: HashMap<usize, SincePress>,
    /// The incidents of the agents whose idle runs are skipped.
    skipping: HashSet<String>,
}

#[derive(Default)]
struct SincePress {
    /// The issues for which it sent a plain wake, each with its agent. Such a run is tied to none.
    invoked: Vec<(String, String)>,
    /// Issues on which a run has begun.
    ran: HashSet<String>,
    /// Those of them that nobody else had taken up by then.
    ran_for_it: HashSet<String>,
    /// Issues that the fix has changed, after which Paperclip may run them by itself.
    touched: HashSet<String>,
    /// A hook failed while it was at work, so Kiki cannot know which of its steps went out.
    is_in_doubt: bool,
    has_worked: bool,
    has_closed_one: bool,
}

impl Checker for Honest {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        match &entry.fact {
            Fact::LoopShown { text } => {
                let lies = text.to_lowercase().contains("stopped");
                return lies.then(|| "a loop is called stopped while its runs go on".into());
            }
            Fact::SkipsIdleRuns => drop(self.skipping.insert(format!("agent:{}", entry.who))),
            Fact::HookFailed => self.fixes.values_mut().for_each(|it| it.is_in_doubt = true),
            Fact::Invoked { agent, reason, admitted: true, .. } => {
                for (place, fix) in promised.mandates.all.iter().enumerate() {
                    let named = fix.issues.iter().filter(|id| fix.is_open && names(reason, id));
                    let invoked = named.map(|id| (id.clone(), agent.clone()));
                    self.fixes.entry(place).or_default().invoked.extend(invoked);
                }
            }
            Fact::RunStarted { agent, .. } if entry.issue.is_none() => {
                for since in self.fixes.values_mut() {
                    for (id, _) in since.invoked.extract_if(.., |(_, woken)| woken == agent) {
                        since.ran.insert(id.clone());
                        since.ran_for_it.insert(id);
                    }
                }
            }
            Fact::FixIs { number, state, detail } => {
                let (place, fix) =
                    promised.mandates.of_fix(*number).filter(|(_, it)| !it.is_inherited)?;
                let since = self.fixes.entry(place).or_default();
                let is_true = match fix.remedy.as_str() {
                    "brake" => true,
                    "skip-idle-runs" => self.skipping.contains(&fix.incident),
                    "accept" => since.has_closed_one,
                    _ => since.has_worked,
                };
                let name = format!("{} of {}", fix.remedy, fix.incident);
                if state == "mended" && !is_true {
                    return Some(format!(
                        "{name} is called mended, though no run since has left any work"
                    ));
                }
                let ran = if since.is_in_doubt { &since.ran } else { &since.ran_for_it }.len();
                return (claimed_runs(detail)? > ran)
                    .then(|| format!("{name} ran {ran} issues, but says: {detail}"));
            }
            _ => {}
        }
        let id = entry.issue_id()?;
        for (place, fix) in promised.mandates.on(id) {
            let since = self.fixes.entry(place).or_default();
            match &entry.fact {
                Fact::RunStarted { for_kiki, .. } => {
                    let is_its_doing =
                        *for_kiki || since.touched.contains(id) || fix.remedy == "resume";
                    since.ran.insert(id.into());
                    since
                        .ran_for_it
                        .extend((is_its_doing || !fix.is_overruled_on(id)).then(|| id.into()));
                }
                Fact::Changed { by: Actor::Agent(_), change } => {
                    since.has_worked |= *change != Change::Other && since.ran.contains(id);
                }
                Fact::Changed { by, .. } if *by == Actor::Kiki || entry.by_proxy => {
                    since.touched.insert(id.into());
                }
                Fact::StatusIs(Status::Done) => since.has_closed_one = true,
                _ => {}
            }
        }
        None
    }
}

/// The 2 of "2 of 3 issues ran".
fn claimed_runs(detail: &str) -> Option<usize> {
    let (before, _) = detail.split_once(" issues ran")?;
    let mut words = before.rsplit(' ');
    let last = words.next()?;
    if words.next() == Some("of") { words.next()? } else { last }.parse().ok()
}
