//! How the receiver last answered, when it may be tried again, and its lines in the checklist.

use kiki_wit::{types::HostError, webhook::Reply};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    health::{Check, Feature, Health, why_nothing_is_posted},
    settings::{Settings, WebhookFormat, about, label},
    text::fingerprint,
    time::{DAY, HOUR, Instant, MINUTE, SECOND, Span, doubled, readable},
};

const ADDRESS: &str = "alerts.webhookUrl";
const FIRST_WAIT: i64 = 5 * SECOND;
const LONGEST_WAIT: i64 = 15 * MINUTE;
/// Discord restricts a sender that keeps calling a webhook which it refuses.
const LONGEST_WAIT_AFTER_REFUSALS: i64 = HOUR;
const LONGEST_WAIT_ASKED_FOR: i64 = DAY;

pub type Outcome = Result<Reply, HostError>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receiver {
    format: WebhookFormat,
    /// A fingerprint of the address and the format.
    id: u32,
    /// Which receiver last took a post, and when.
    accepted: Option<(u32, Instant)>,
    trouble: Option<Trouble>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trouble {
    kind: Kind,
    /// Sentences. They never quote the receiver, which may repeat the address.
    what: String,
    /// Failures in a row.
    count: u32,
    at: Instant,
    wait: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Limit,
    Refusal,
    Failure,
}

impl Receiver {
    pub(super) fn accepted(outcome: &Outcome) -> bool {
        matches!(outcome, Ok(Reply { status: 200..300, .. }))
    }

    /// Another address or format deserves a try at once.
    pub(super) fn follow(&mut self, address: &str, format: WebhookFormat) {
        let id = fingerprint(&format!("{address} {format:?}"));
        if self.id != id {
            *self = Self { format, id, accepted: self.accepted, trouble: None };
        }
    }

    pub(super) fn is_resting(&self, now: Instant) -> bool {
        self.trouble.as_ref().is_some_and(|it| (0..it.wait).contains(&(now - it.at)))
    }

    /// Whether it has asked for a pause that is not over, which even a test must keep.
    pub fn limits(&self, now: Instant) -> bool {
        self.is_resting(now) && self.trouble.as_ref().is_some_and(|it| it.kind == Kind::Limit)
    }

    pub(super) fn refusals(&self) -> usize {
        self.trouble.iter().filter(|it| it.kind == Kind::Refusal).map(|it| it.count as usize).sum()
    }

    pub fn note(&mut self, now: Instant, outcome: &Outcome) {
        if Self::accepted(outcome) {
            (self.accepted, self.trouble) = (Some((self.id, now)), None);
            return;
        }
        let earlier = self.trouble.as_ref().map_or(0, |it| it.count);
        let (kind, what) = explain(self.format, outcome);
        let longest =
            if kind == Kind::Refusal { LONGEST_WAIT_AFTER_REFUSALS } else { LONGEST_WAIT };
        let asked = outcome.as_ref().ok().and_then(wait_asked_for).unwrap_or(0);
        let wait = doubled(FIRST_WAIT, earlier, longest).max(asked.min(LONGEST_WAIT_ASKED_FOR));
        self.trouble = Some(Trouble { kind, what, count: earlier + 1, at: now, wait });
    }

    /// Why the last post was not accepted.
    pub fn complaint(&self, now: Instant) -> Option<String> {
        let Trouble { what, at, wait, .. } = self.trouble.as_ref()?;
        let rest = match self.limits(now) {
            true => format!(" Kiki waits {} more.", Span((at + wait - now).max(SECOND))),
            false => String::new(),
        };
        Some(about(ADDRESS, format!("{what}{rest}")))
    }

    fn line(&self, now: Instant) -> (Health, String) {
        match (self.complaint(now), self.accepted.filter(|(id, _)| *id == self.id)) {
            (Some(complaint), _) => (
                if self.limits(now) { Health::Warning } else { Health::Broken },
                format!("{complaint} Notices that still matter are sent once it works again."),
            ),
            (None, Some((_, at))) => {
                (Health::Working, format!("It took a notice at {}.", readable(at)))
            }
            (None, None) => (
                Health::Off,
                "Nothing has been sent to it yet, so it may not work. Send a test.".into(),
            ),
        }
    }
}

/// Discord has `retry_after` in its answer, and Telegram has it in `parameters`.
fn wait_asked_for(reply: &Reply) -> Option<i64> {
    let body: Value = serde_json::from_str(&reply.body).unwrap_or_default();
    let in_body = [&body, &body["parameters"]].map(|it| it["retry_after"].as_f64());
    let seconds = in_body.into_iter().chain([reply.retry_after_seconds.map(f64::from)]).flatten();
    seconds.map(|seconds| (seconds * SECOND as f64).ceil() as i64).max()
}

fn explain(format: WebhookFormat, outcome: &Outcome) -> (Kind, String) {
    let status = match outcome {
        Ok(reply) => reply.status,
        Err(HostError::OutcomeUnknown(why)) => {
            return (Kind::Failure, format!("no answer came ({why})."));
        }
        Err(HostError::Unavailable(why) | HostError::Refused(why)) => {
            return (Kind::Failure, format!("Kiki could not connect ({why})."));
        }
        Err(HostError::NotFound | HostError::Unsupported) => {
            return (Kind::Failure, "this host cannot send to it.".into());
        }
    };
    let (kind, meaning) = match status {
        429 => (Kind::Limit, "It asks Kiki to slow down."),
        408 | 500.. => (Kind::Failure, "The fault is on its side."),
        300..400 => (Kind::Refusal, "Kiki follows no redirect, so give the final address."),
        400 | 403 if format == WebhookFormat::Telegram => (
            Kind::Refusal,
            "Check that the address ends in /sendMessage?chat_id= and the chat's id, and that the \
             bot may write in that chat.",
        ),
        401 | 403 if format == WebhookFormat::Ntfy => (
            Kind::Refusal,
            "Give a user who may write to the topic, as in https://USER:PASSWORD@HOST/TOPIC.",
        ),
        401 | 403..=405 | 410 => (Kind::Refusal, "The address is wrong, or was revoked."),
        _ => (Kind::Refusal, "Check that the format is the one that it takes."),
    };
    (kind, format!("the receiver answered {status}. {meaning}"))
}

/// `receiver` is why the address cannot be used, or what is known of it. None if it is not set.
pub fn checks(
    settings: &Settings,
    receiver: Option<Result<&Receiver, String>>,
    now: Instant,
) -> Vec<Check> {
    let check = |name, (state, detail)| Feature::Webhook.check(name, state, detail);
    let address = |line| check(label(ADDRESS), line);
    let mut checks = match receiver {
        _ if settings.alerts.is_err() => {
            return vec![address((Health::Off, "The webhook's settings are not valid.".into()))];
        }
        None => return vec![address((Health::Off, "No address is set.".into()))],
        Some(Err(why)) => vec![address((Health::Broken, why))],
        Some(Ok(receiver)) => vec![address(receiver.line(now))],
    };
    if let Some(why) = why_nothing_is_posted(settings) {
        checks.push(check("Incidents", (Health::Off, format!("The address is set, but {why}."))));
    }
    if settings.paperclip_url == Ok(None) {
        let why = "without it, the webhook's notices have no link to their remedies.";
        checks.push(check("Links", (Health::Warning, about("paperclipUrl", why))));
    }
    checks
}
