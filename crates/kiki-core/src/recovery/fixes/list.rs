//! The stored fixes.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    fix::{Fix, FixState, Task, TaskState},
    migrate,
};
use crate::{
    recovery::{
        company::Company,
        fixed::{FixAtWork, FixPhase},
        remedies::Remedy,
        results::Outbox,
        steps::Undo,
    },
    settings::Mode,
    stored::Document,
    time::DAY,
};

const ENDED_KEPT: usize = 50;

/// `act` and `observe` keep one document each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fixes {
    /// Oldest first.
    pub list: Vec<Fix>,
    pub news: Outbox,
}

impl Document for Fixes {
    const KEY: &'static str = "mends";
    const VERSION: u32 = 2;

    fn migrate(_: u32, data: Value) -> serde_json::Result<Value> {
        migrate::from_version_1(data)
    }
}

impl Fixes {
    pub const OBSERVED_KEY: &'static str = "mends-observed";

    pub fn key(mode: Mode) -> &'static str {
        if mode == Mode::Act { Self::KEY } else { Self::OBSERVED_KEY }
    }

    pub fn at_work(&self, incident: &str) -> Option<&Fix> {
        let mut at_work = self.list.iter().filter(|it| it.incident == incident && it.is_at_work());
        at_work.find(|fix| !fix.is_a_fallback_by_setting())
    }

    /// Tells the company what each issue's latest fix means for it.
    pub fn inform(&self, company: &mut Company) {
        let fallbacks = Vec::from_iter(self.list.iter().flat_map(|fix| fix.fallbacks(company)));
        company.fallbacks.set(fallbacks);
        let (now, phases) = (company.now, &mut company.fixes);
        phases.clear();
        company.set_aside.clear();
        for fix in self.list.iter().filter(|fix| !fix.tasks.is_empty()) {
            let at_work = Rc::new(FixAtWork {
                incident: fix.incident.clone(),
                cause: fix.cause,
                headline: fix.headline.clone(),
                label: fix.label.clone(),
                is_quiet: (fix.remedy == Remedy::FreshSession && !fix.by.is_person())
                    || (fix.spare.is_some() && fix.tasks.iter().all(|task| task.stay.is_past)),
            });
            let is_recent = fix.ended().is_none_or(|(_, at)| now - at < DAY);
            for task in &fix.tasks {
                for undo in &task.undo {
                    if let Undo::Assign(agent) = undo {
                        company.set_aside.insert(task.subject.issue_id.clone(), agent.clone());
                    }
                }
                let phase = match (&task.state, &fix.state) {
                    // Its issue is diagnosed again once it is back with its own agent and model.
                    _ if task.stay.is_in_force() && task.stay.has_failed() => {
                        FixPhase::AtWork(at_work.clone())
                    }
                    (TaskState::Failed { at, .. }, _) if now - at < DAY => FixPhase::Failed(*at),
                    (_, FixState::Holding(Some(hold))) => FixPhase::TreeHeld(hold.clone()),
                    (TaskState::Waiting | TaskState::Started(_), _) => {
                        FixPhase::AtWork(at_work.clone())
                    }
                    (TaskState::Ran, _) if is_recent => FixPhase::Ran,
                    _ => {
                        phases.swap_remove(&task.subject.issue_id);
                        continue;
                    }
                };
                phases.insert(task.subject.issue_id.clone(), phase);
            }
        }
    }

    /// A fix is kept for as long as it has something to put back. A fallback is also kept while its
    /// failure lasts and its issue is open, or else for a day, since it shows what has been tried.
    pub(super) fn forget_the_old(&mut self, company: &Company) {
        let mut ended = self.list.iter().filter(|fix| fix.ended().is_some()).count();
        self.list.retain_mut(|fix| {
            let Some((_, at)) = fix.ended() else { return true };
            let has_a_spare = fix.spare.is_some();
            let is_needed = |task: &Task| {
                let is_recent = task.stay.until.is_some_and(|at| company.now - at < DAY);
                let is_open = || company.issue(&task.subject.issue_id).is_some();
                !task.undo.is_empty()
                    || (has_a_spare && !task.stay.is_past && (is_recent || is_open()))
            };
            if company.now - at >= DAY {
                fix.tasks.retain(is_needed);
            }
            ended -= 1;
            ended < ENDED_KEPT || fix.tasks.iter().any(is_needed)
        });
    }
}
