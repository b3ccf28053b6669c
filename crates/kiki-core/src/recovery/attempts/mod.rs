//! Each action from its saving to its verification.
//!
//! | From                    | When                                     | To            |
//! |-------------------------|------------------------------------------|---------------|
//! | nothing                 | just before the action                   | `Saved`       |
//! | `Saved`                 | Paperclip confirms it                    | `Done`        |
//! | `Saved`                 | Paperclip's answer is lost               | `Unconfirmed` |
//! | `Saved`                 | Paperclip says no, or cannot be asked    | `Refused`     |
//! | `Saved`                 | a later hook finds it so                 | `Interrupted` |
//! | `Interrupted`           | a wake turns out to have started a run   | `Done`        |
//! | `Interrupted`           | it turns out not to have                 | `Closed`      |
//! | `Done`, `Unconfirmed`   | a wake's outcome has been counted        | `Closed`      |
//!
//! Every stage but `Refused` counts against the agent's limits. If Kiki crashes, an agent may get
//! fewer reminders than the limit, but never more.

mod action;

pub use action::{Action, Allowance, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    cause::Cause,
    results::{EntryKind, News, Outbox, Subject},
};
use crate::{
    references,
    settings::Mode,
    stored::Document,
    time::{Instant, LIMITED_HOUR},
};

/// Past this many, the oldest wakes are no longer followed to their outcome.
const FOLLOWED_WAKES: usize = 500;

/// Open attempts and the last hour's. `act` and `observe` keep one document each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attempts {
    pub last_number: i64,
    /// Oldest first.
    pub list: Vec<Attempt>,
    pub news: Outbox,
}

impl Document for Attempts {
    const KEY: &'static str = "attempts";
    const VERSION: u32 = 2;

    /// Version 1 had one action for the setting's brake, and another for what a person pressed.
    fn migrate(_: u32, mut data: Value) -> serde_json::Result<Value> {
        references::add_to_sentences(&mut data);
        let attempts = data.get_mut("list").and_then(Value::as_array_mut).into_iter().flatten();
        for action in attempts.filter_map(|attempt| attempt.get_mut("action")) {
            if action == "brake" || action["remedy"].is_object() {
                let wakes = action["remedy"]["wakes"] == true;
                *action = json!(Action::Fix { wakes, by_person: action != "brake", setting: None });
            }
        }
        Ok(data)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub number: i64,
    #[serde(flatten)]
    pub subject: Subject,
    pub agent: String,
    pub cause: Option<Cause>,
    pub action: Action,
    /// Names it in the journal, such as `reminder 1 of 3 to Ada`.
    pub what: String,
    pub at: Instant,
    pub stage: Stage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    Saved,
    /// With the run, if it was a wake and Paperclip named one.
    Done(Option<String>),
    Unconfirmed,
    Refused {
        reason: String,
        /// It will pass by itself, as when the host could not be asked.
        transient: bool,
    },
    Interrupted,
    Closed,
}

impl Attempt {
    /// It gets its number when it is begun.
    pub fn new(
        at: Instant,
        subject: Subject,
        agent: &str,
        cause: Option<Cause>,
        action: Action,
        what: String,
    ) -> Self {
        Self {
            number: 0,
            subject,
            agent: agent.into(),
            cause,
            action,
            what,
            at,
            stage: Stage::Saved,
        }
    }

    /// A wake whose outcome has not been counted yet.
    pub fn is_followed(&self) -> bool {
        let open = matches!(self.stage, Stage::Done(_) | Stage::Unconfirmed | Stage::Interrupted);
        open && self.action.is_wake()
    }

    /// The journal's line about a wake that Paperclip has answered, and its total.
    pub fn wake_news(&self, now: Instant) -> News {
        let (what, kind) = (&self.what, self.action.entry_kind());
        let (kind, text) = match &self.stage {
            Stage::Refused { reason, .. } => {
                (EntryKind::Declined, format!("Paperclip did not admit {what}: {reason}."))
            }
            Stage::Unconfirmed => (kind, format!("Sent {what}, but Paperclip did not confirm it.")),
            _ => (kind, format!("Sent {what}.")),
        };
        let mut news = News::line(now, self.subject.clone(), kind, text);
        news.totals.wakes = u64::from(kind != EntryKind::Declined);
        news
    }
}

impl Attempts {
    pub const OBSERVED_KEY: &'static str = "attempts-observed";

    pub fn key(mode: Mode) -> &'static str {
        if mode == Mode::Act { Self::KEY } else { Self::OBSERVED_KEY }
    }

    /// Numbers follow the clock, so that they still rise after the document is started afresh.
    pub fn begin(&mut self, attempt: Attempt) {
        self.last_number = (self.last_number + 1).max(attempt.at * 1000);
        self.list.push(Attempt { number: self.last_number, ..attempt });
    }

    /// Settles the attempt that was begun last. A wake gets its line in the journal.
    pub fn finish(&mut self, outcome: Outcome) {
        let Some(attempt) = self.list.last_mut() else { return };
        attempt.stage = match outcome {
            Outcome::Done(run) => Stage::Done(run),
            Outcome::Unconfirmed => Stage::Unconfirmed,
            Outcome::Refused { reason, transient } => Stage::Refused { reason, transient },
            Outcome::Observed => Stage::Closed,
        };
        if attempt.action.is_wake() && attempt.stage != Stage::Closed {
            self.news.push(attempt.wake_news(attempt.at));
        }
    }

    /// Hooks of one company never overlap, so what is still `Saved` at a hook's start was cut off.
    pub fn catch_up(&mut self, now: Instant) {
        for attempt in &mut self.list {
            // Setting the clock back neither frees the budget nor locks it for more than an hour.
            attempt.at = attempt.at.min(now);
            if attempt.stage != Stage::Saved {
                continue;
            }
            attempt.stage = Stage::Interrupted;
            if !attempt.action.is_wake() {
                let text = format!("Kiki was interrupted during {}.", attempt.what);
                let mut news =
                    News::line(now, attempt.subject.clone(), attempt.action.entry_kind(), text);
                news.totals.escalations = matches!(attempt.action, Action::Escalate(_)).into();
                self.news.push(news);
            }
        }
    }

    /// `folded` is the last attempt that the saved issue records have taken.
    pub fn forget_the_old(&mut self, now: Instant, folded: i64) {
        let mut followed = self.list.iter().filter(|it| it.is_followed()).count();
        self.list.retain(|attempt| {
            let is_followed = attempt.is_followed() && followed <= FOLLOWED_WAKES;
            followed -= usize::from(attempt.is_followed());
            is_followed || attempt.number > folded || now - attempt.at < LIMITED_HOUR
        });
    }
}
