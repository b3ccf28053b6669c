//! The checklist's lines about signals and guidance.

use super::{
    MAX_CHARS,
    collection::{MAX_CHANNELS, Progress},
    view::{AgentView, DeliveryState},
};
use crate::{
    health::{Check, Feature, Health},
    settings::Signals,
    text::{count, one_line},
    time::readable,
};

pub fn time_zone(zone: &str) -> Check {
    let detail = format!(
        "signals.timeZone: {:?} is not an IANA time zone such as Europe/Paris, so guidance gives \
         no working hours.",
        one_line(zone, 60)
    );
    Feature::Signals.check("Time zone", Health::Broken, detail)
}

pub fn signals(settings: &Signals, has_token: bool, progress: &Progress) -> Vec<Check> {
    let collection = |state, detail: String| Feature::Signals.check("Collection", state, detail);
    if !settings.enabled {
        return vec![collection(Health::Off, "signals.enabled is off.".into())];
    }
    if !has_token {
        return vec![collection(
            Health::Broken,
            "slack.botToken: signals.enabled needs it.".into(),
        )];
    }
    let readable_channels = progress.channels.values().filter(|it| it.problem.is_none()).count();
    let (state, detail) = match (&progress.held_up, progress.finished_at) {
        (Some(why), _) => (Health::Warning, format!("The collection of signals waits. {why}")),
        _ if progress.tried_at.is_none() => (Health::Off, "It starts within a minute.".into()),
        _ if progress.channels.is_empty() => (
            Health::Broken,
            "signals.channels: the bot has joined no public channel. Invite it to one.".into(),
        ),
        _ if readable_channels == 0 => {
            (Health::Broken, "signals.channels: Kiki can read none of the channels.".into())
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
    let mut warn =
        |detail| checks.push(Feature::Signals.check("Channels", Health::Warning, detail));
    for source in progress.channels.values() {
        let name = one_line(&source.name, 80);
        match (&source.problem, &source.thread_problem) {
            (Some(why), _) => warn(format!("signals.channels: #{name} was not read. {why}")),
            (_, Some(why)) => {
                warn(format!("signals.channels: threads in #{name} were not read. {why}"))
            }
            _ => {}
        }
    }
    if progress.channels.len() >= MAX_CHANNELS {
        warn(format!(
            "signals.channels: Kiki reads at most {MAX_CHANNELS}. Name those that matter."
        ));
    }
    checks
}

pub fn guidance(enabled: bool, agents: &[AgentView]) -> Vec<Check> {
    let with = |state| agents.iter().filter(|agent| agent.delivery == state).count();
    let (state, detail) = match (with(DeliveryState::Delivered), with(DeliveryState::NoFile)) {
        _ if !enabled => (Health::Off, "guidance.enabled is off.".to_owned()),
        _ if with(DeliveryState::Empty) == agents.len() => (
            Health::Working,
            "There is nothing to deliver until signals are collected or a patch is pushed.".into(),
        ),
        (files, reminders) => {
            let (files, reminders) = (count(files, "instructions file"), count(reminders, "agent"));
            (Health::Working, format!("In {files}, and in the reminders of {reminders}."))
        }
    };
    let mut checks = vec![Feature::Guidance.check("Delivery", state, detail)];
    for agent in agents {
        let name = one_line(&agent.name, 80);
        let mut warn = |detail: &str| {
            let detail = format!("Guidance for {name}: {detail}");
            checks.push(Feature::Guidance.check(&name, Health::Warning, detail));
        };
        if matches!(agent.delivery, DeliveryState::Failed | DeliveryState::Shared) {
            warn(&agent.detail);
        }
        if enabled && agent.left_out > 0 {
            warn(&format!(
                "{} did not fit in {MAX_CHARS} characters. Shorten some, limit them to roles or \
                 withdraw them.",
                count(agent.left_out, "approved convention")
            ));
        }
    }
    checks
}
