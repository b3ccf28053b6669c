//! What Kiki says in an incident's thread, since an edit of the message notifies nobody.

use kiki_slack::text::line;

use super::noticeboard::{Alert, Note, Noticeboard, POSTS_PER_HOUR, next_serial};
use crate::{
    recovery::{
        incidents::{Ending, Renewal},
        mends::{Mends, Stage},
    },
    slack::Delivery,
    time::Instant,
};

/// While Slack is down, a thread keeps this many replies waiting.
const NOTES_KEPT: usize = 10;

impl Alert {
    fn note(&mut self, key: String, text: String) {
        if self.notes.len() < NOTES_KEPT && self.delivery.sent().is_some() {
            self.notes.push(Note { key, text, delivery: Delivery::Unsent });
        }
    }

    /// Tells a responder why nothing was done. `reason` is plain text.
    pub fn decline(&mut self, ask: &str, by: &str, reason: &str) {
        let text =
            format!("{}, nothing was done. {} See {}.", line(by), line(reason), self.named.page);
        self.note(ask.to_owned(), text);
    }
}

impl Noticeboard {
    pub fn renew(&mut self, now: Instant, renewals: &[(String, Renewal)]) {
        for (id, renewal) in renewals {
            let Some(record) = self.incidents.0.get(id) else { continue };
            let Some(alert) = record.alert.as_ref().and_then(|key| self.alerts.get_mut(key)) else {
                continue;
            };
            alert.told_at = now;
            if alert.is_summary || self.repeats.left(POSTS_PER_HOUR) == 0 {
                continue;
            }
            self.repeats.spend(now);
            let (headline, cause) = (line(&record.headline), record.cause.name());
            let text = match renewal {
                Renewal::NewCause => format!("The cause has changed: *{headline}* (`{cause}`)."),
                Renewal::Returned => format!("It is back: *{headline}* (`{cause}`)."),
            };
            alert.note(format!("renewed-{}", next_serial(&mut self.last_serial, now)), text);
        }
    }

    /// Says who pressed a remedy, and what came of it.
    pub fn tell_of_mends(&mut self, mends: &Mends) {
        for mend in &mends.list {
            let record = self.incidents.0.get(&mend.incident);
            let record = record.filter(|it| !matches!(it.ended, Some((Ending::OutOfSight, _))));
            let key = record.and_then(|record| record.alert.as_ref());
            let alert = key.and_then(|key| self.alerts.get_mut(key));
            let Some(alert) = alert.filter(|it| !it.is_summary && it.created_at <= mend.at) else {
                continue;
            };
            let told = Some((mend.at, !mend.is_at_work()));
            if alert.mend_told >= told {
                continue;
            }
            alert.mend_told = told;
            let (by, label, detail) =
                (line(mend.by.name()), line(&mend.label), line(&mend.detail()));
            let text = match mend.stage {
                Stage::AwaitingPage(_) | Stage::Working => {
                    format!("{by} pressed \"{label}\". Kiki is watching.")
                }
                Stage::Mended { .. } => {
                    format!(":white_check_mark: *Fixed* by {by} with \"{label}\". {detail}")
                }
                Stage::Failed { .. } => {
                    format!(":x: *Not fixed* by {by} with \"{label}\". {detail}")
                }
                Stage::Holding(_) | Stage::Closed { .. } => {
                    format!("{by} pressed \"{label}\". {detail}")
                }
            };
            alert.note(format!("mend-{}-{}", mend.at, mend.is_at_work()), text);
        }
    }
}
