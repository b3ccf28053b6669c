//! Each remedy from its press to the proof that the work ran.
//!
//! | From           | When                                             | To             |
//! |----------------|--------------------------------------------------|----------------|
//! | nothing        | it is pressed, and has steps for the page        | `AwaitingPage` |
//! | nothing        | it is pressed, and has none                      | `Working`      |
//! | `AwaitingPage` | the page reports its last step, or its effect shows | `Working`   |
//! | `AwaitingPage` | Paperclip refuses a step, or the page falls silent | `Failed`     |
//! | `Working`      | an issue ran, and none failed                    | `Mended`       |
//! | `Working`      | an issue did not run                             | `Failed`       |
//! | `Working`      | the brake is on                                  | `Holding`      |
//! | `Working`      | nothing was left to start                        | `Closed`       |
//! | `Holding`      | the brake is off                                 | `Closed`       |

mod chores;
mod mend;
mod page;
mod press;
mod review;

use std::rc::Rc;

pub use chores::{Chores, Comment};
use mend::TaskState;
pub use mend::{Mend, MendState, Requester, Stage};
pub use page::{RestCall, RestResult};
pub use press::{LONGEST_ANSWER, Press, Refusal};
use serde::{Deserialize, Serialize};

use super::{
    company::ById,
    fix::{Fix, FixPhase, Pressed},
    results::Outbox,
};
use crate::{
    settings::Reaper,
    stored::Document,
    time::{DAY, Instant},
};

const ENDED_KEPT: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mends {
    /// Oldest first.
    pub list: Vec<Mend>,
    pub news: Outbox,
}

impl Document for Mends {
    const KEY: &'static str = "mends";
}

impl Mends {
    pub fn at_work(&self, incident: &str) -> Option<&Mend> {
        self.list.iter().find(|mend| mend.incident == incident && mend.is_at_work())
    }

    /// What each issue's latest remedy means for it.
    pub fn fixes(&self, now: Instant, settings: &Reaper) -> ById<String, Fix> {
        let mut fixes = ById::default();
        for mend in self.list.iter().filter(|mend| !mend.tasks.is_empty()) {
            let press = Rc::new(Pressed {
                incident: mend.incident.clone(),
                cause: mend.cause,
                headline: mend.headline.clone(),
                remedy: mend.remedy,
                label: mend.label.clone(),
                at: mend.at,
                uses_page: mend.uses_page,
            });
            for (place, task) in mend.tasks.iter().enumerate() {
                let phase = match (&task.state, &mend.stage) {
                    (TaskState::Failed { at, .. }, _) if now - at < DAY => FixPhase::Failed(*at),
                    (_, Stage::Holding(Some(hold))) => FixPhase::TreeHeld(hold.clone()),
                    (TaskState::Waiting, Stage::Working) if mend.may_start(place) => {
                        let goes_first = place < settings.wakes_per_sweep as usize;
                        FixPhase::Due { wakes: task.wakes, goes_first }
                    }
                    (TaskState::Waiting | TaskState::Started(_), _) if mend.is_at_work() => {
                        FixPhase::UnderWay
                    }
                    _ => {
                        fixes.swap_remove(&task.subject.issue_id);
                        continue;
                    }
                };
                fixes.insert(task.subject.issue_id.clone(), Fix { press: press.clone(), phase });
            }
        }
        fixes
    }

    fn forget_the_old(&mut self, now: Instant) {
        let mut ended = self.list.iter().filter(|mend| mend.ended_at().is_some()).count();
        self.list.retain_mut(|mend| {
            let Some(at) = mend.ended_at() else { return true };
            if now - at >= DAY {
                mend.tasks.clear();
            }
            ended -= 1;
            ended < ENDED_KEPT
        });
    }
}
