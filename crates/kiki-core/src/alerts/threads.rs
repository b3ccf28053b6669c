//! What Kiki says in an incident's thread, since an edit of the message notifies nobody.

use kiki_slack::text::line;

use super::{
    noticeboard::{Alert, Note, Noticeboard},
    stories::{POSTS_PER_HOUR, next_serial},
};
use crate::{
    recovery::{
        fixes::{Ending, Fix, Fixes},
        incidents::{self, Renewal},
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
            let Some(record) = self.incidents.0.get_mut(id) else { continue };
            self.webhook.leave_summary(record);
            let Some(alert) = record.alert.as_ref().and_then(|key| self.alerts.get_mut(key)) else {
                continue;
            };
            alert.story.told_at = now;
            if alert.story.is_summary || self.repeats.left(POSTS_PER_HOUR) == 0 {
                continue;
            }
            self.repeats.spend(now);
            let (headline, cause) = (line(&record.headline), record.cause.name());
            let text = match renewal {
                Renewal::NeedsAPerson => format!("{}: *{headline}*.", renewal.lead()),
                _ => format!("{}: *{headline}* (`{cause}`).", renewal.lead()),
            };
            alert.note(format!("renewed-{}", next_serial(&mut self.last_serial, now)), text);
        }
    }

    /// Says who pressed a remedy, and what came of it. What a setting does shows in the message,
    /// unless it fails.
    pub fn tell_of_fixes(&mut self, fixes: &Fixes) {
        let has_failed = |fix: &Fix| {
            matches!(fix.ended(), Some((Ending::Failed, _))) && !fix.is_a_fallback_by_setting()
        };
        for fix in fixes.list.iter().filter(|fix| fix.by.is_person() || has_failed(fix)) {
            let record = self.incidents.0.get(&fix.incident);
            let record =
                record.filter(|it| !matches!(it.ended, Some((incidents::Ending::OutOfSight, _))));
            let key = record.and_then(|record| record.alert.as_ref());
            let alert = key.and_then(|key| self.alerts.get_mut(key));
            let Some(alert) =
                alert.filter(|it| !it.story.is_summary && it.story.created_at <= fix.at)
            else {
                continue;
            };
            // A brake that holds has been told of, and can still fail.
            let stage = match fix.ended() {
                _ if fix.is_at_work() => 0,
                Some((Ending::Failed, _)) => 2,
                _ => 1,
            };
            let told = Some((fix.at, stage));
            if alert.fix_told >= told {
                continue;
            }
            alert.fix_told = told;
            let (by, label, detail) = (line(fix.by.name()), line(&fix.label), line(&fix.detail()));
            let text = match fix.ended().map(|(how, _)| how) {
                _ if fix.is_at_work() => format!("{by} pressed \"{label}\". Kiki is watching."),
                Some(Ending::Mended) => {
                    format!(":white_check_mark: *Fixed* by {by} with \"{label}\". {detail}")
                }
                Some(Ending::Failed) => {
                    format!(":x: *Not fixed* by {by} with \"{label}\". {detail}")
                }
                Some(Ending::Forbidden) => {
                    format!("{by} pressed \"{label}\", but may not do that.")
                }
                Some(Ending::Closed) | None => format!("{by} pressed \"{label}\". {detail}"),
            };
            alert.note(format!("fix-{}-{stage}", fix.at), text);
        }
    }
}
