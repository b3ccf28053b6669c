//! The kinds of cure. Each has a file that says when it fits, what it is called, which steps it
//! takes and which effect proves it.

mod accept;
mod answer;
mod brake;
mod cancel_run;
mod drop_blocker;
pub mod fall_back;
pub mod fresh_session;
mod offer;
mod reassign;
mod release;
mod reopen_blocker;
mod restart;
mod resume;
mod skip_idle_runs;

pub use offer::{Needs, Offer, Target};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{company::Company, incidents::Incident};

macro_rules! remedies {
    ($($remedy:ident => $file:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
        #[serde(rename_all = "kebab-case")]
        pub enum Remedy { $($remedy,)* }

        impl Remedy {
            const ALL: &[Self] = &[$(Self::$remedy,)*];

            /// None if it does not fit the incident, or would do nothing.
            pub fn offer<'a>(self, company: &Company<'a>, incident: &Incident<'a>) -> Option<Offer<'a>> {
                let offer = match self { $(Self::$remedy => $file::offer(company, incident),)* };
                offer.filter(|it| !it.targets.is_empty() || it.first_step.is_some())
            }
        }
    };
}

// Of those that fit equally well, the earlier is offered first.
remedies! {
    Resume => resume,
    CancelRun => cancel_run,
    Brake => brake,
    Release => release,
    DropBlocker => drop_blocker,
    ReopenBlocker => reopen_blocker,
    Restart => restart,
    FreshSession => fresh_session,
    SkipIdleRuns => skip_idle_runs,
    Answer => answer,
    Accept => accept,
    Reassign => reassign,
    FallBack => fall_back,
}

/// The best first.
pub fn offers<'a>(company: &Company<'a>, incident: &Incident<'a>) -> Vec<(Remedy, Offer<'a>)> {
    let offers = Remedy::ALL.iter().filter_map(|it| Some((*it, it.offer(company, incident)?)));
    let mut offers: Vec<_> = offers.collect();
    offers.sort_by_key(|(_, offer)| offer.fit);
    offers
}
