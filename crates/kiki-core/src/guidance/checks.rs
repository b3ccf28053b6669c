//! The checklist's lines about signals and guidance.

use kiki_signals::MAX_CANDIDATES;

use super::{
    collection::{MAX_CHANNELS, Progress},
    corrections::Corrections,
    view::Ways,
};
use crate::{
    api::guidance::{AgentGuidance, DeliveryState},
    health::{Check, Feature, Health},
    settings::{Guidance, Signals, about, label},
    text::{count, one_line},
    time::readable,
};

fn is_off(key: &str) -> String {
    format!("\"{}\" is off.", label(key))
}

pub fn time_zone(zone: &str) -> Check {
    let complaint = format!(
        "{:?} is not an IANA time zone such as Europe/Paris, so guidance gives no working hours.",
        one_line(zone, 60)
    );
    let detail = about("signals.timeZone", complaint);
    Feature::Signals.check("Time zone", Health::Broken, detail)
}

pub fn signals(settings: &Signals, has_token: bool, progress: &Progress) -> Vec<Check> {
    let collection = |state, detail: String| Feature::Signals.check("Collection", state, detail);
    if !settings.enabled {
        return vec![collection(Health::Off, is_off("signals.enabled"))];
    }
    if !has_token {
        return vec![collection(
            Health::Broken,
            about("slack.botToken", "reading Slack's history needs it."),
        )];
    }
    let readable_channels = progress.channels.values().filter(|it| it.problem.is_none()).count();
    let (state, detail) = match (&progress.held_up, progress.finished_at) {
        (Some(why), _) => (Health::Warning, format!("The collection of signals waits. {why}")),
        _ if progress.tried_at.is_none() => (Health::Off, "It starts within a minute.".into()),
        _ if progress.channels.is_empty() => (
            Health::Broken,
            about("signals.channels", "the bot has joined no public channel. Invite it to one."),
        ),
        _ if readable_channels == 0 => {
            (Health::Broken, about("signals.channels", "Kiki can read none of the channels."))
        }
        (None, Some(at)) if progress.queue.is_empty() => {
            let read = count(readable_channels, "channel");
            (Health::Working, format!("Read {read}, last at {}.", readable(at)))
        }
        _ => {
            (Health::Working, format!("Reading: {} to go.", count(progress.queue.len(), "channel")))
        }
    };
    let mut checks = vec![collection(state, detail)];
    let mut warn = |detail: String| {
        checks.push(Feature::Signals.check(
            "Channels",
            Health::Warning,
            about("signals.channels", detail),
        ))
    };
    for source in progress.channels.values() {
        let name = one_line(&source.name, 80);
        match (&source.problem, &source.thread_problem) {
            (Some(why), _) => warn(format!("#{name} was not read. {why}")),
            (_, Some(why)) => warn(format!("threads in #{name} were not read. {why}")),
            _ => {}
        }
    }
    if progress.channels.len() >= MAX_CHANNELS {
        warn(format!("Kiki reads at most {MAX_CHANNELS}. Name those that matter."));
    }
    checks
}

pub fn guidance(Ways { enabled, wakes }: Ways, agents: &[AgentGuidance]) -> Vec<Check> {
    use DeliveryState::*;
    let with =
        |states: &[_]| agents.iter().filter(|agent| states.contains(&agent.delivery)).count();
    let (state, detail) = match (with(&[Delivered]), with(&[NoFile, Unconfirmed, Shared, Failed])) {
        _ if !enabled => (Health::Off, is_off("guidance.enabled")),
        _ if with(&[Empty]) == agents.len() => (
            Health::Working,
            "There is nothing to deliver until a rule is approved or Slack is read.".into(),
        ),
        (files, 0) => (Health::Working, format!("In {}.", count(files, "instructions file"))),
        (files, others) => {
            let state = if wakes || files > 0 { Health::Working } else { Health::Warning };
            let (files, others) = (count(files, "instructions file"), count(others, "agent"));
            let rest = match wakes {
                true => format!(", and in Kiki's wakes of {others}"),
                false => format!(
                    ". It is not known to reach {others}, because Kiki wakes agents only in act mode"
                ),
            };
            (state, format!("In {files}{rest}."))
        }
    };
    let troubled = agents.iter().filter(|agent| matches!(agent.delivery, Failed | Shared));
    let warnings = troubled.map(|agent| {
        let name = one_line(&agent.name, 80);
        let detail = format!("Guidance for {name}: {}", agent.detail);
        Feature::Guidance.check(&name, Health::Warning, detail)
    });
    [Feature::Guidance.check("Delivery", state, detail)].into_iter().chain(warnings).collect()
}

pub fn backlog(to_review: usize) -> Option<Check> {
    let detail = format!(
        "{to_review} candidates await review. Kiki keeps {MAX_CANDIDATES} from Slack and as many \
         from comments, and past that drops the oldest. Approve or dismiss some."
    );
    (to_review >= MAX_CANDIDATES * 9 / 10)
        .then(|| Feature::Guidance.check("Review", Health::Warning, detail))
}

pub fn comments(settings: &Guidance, corrections: &Corrections) -> Check {
    let (state, detail) = match (settings.learn_from_comments, corrections.is_caught_up) {
        (false, _) => (Health::Off, is_off("guidance.learnFromComments")),
        (true, false) => (Health::Working, "Reading the comments of the last 90 days.".into()),
        (true, true) => (Health::Working, "New comments are read every minute.".into()),
    };
    Feature::Guidance.check("Comments", state, detail)
}
