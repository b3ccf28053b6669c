//! The checklist's lines about signals and guidance.

use kiki_signals::MAX_CANDIDATES;
use kiki_wit::agents::Agent;

use super::{
    collection::{MAX_CHANNELS, Progress},
    corrections::Corrections,
    editor::{Batch, Stage},
};
use crate::{
    api::guidance::{AgentGuidance, DeliveryState},
    health::{Check, Feature, Health},
    recovery::can_be_woken,
    settings::{Guidance, Signals, about, label},
    text::{count, one_line},
    time::readable,
};

pub const EDITOR: &str = "guidance.editorAgentId";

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

pub fn guidance(enabled: bool, agents: &[AgentGuidance]) -> Vec<Check> {
    use DeliveryState::*;
    let with =
        |states: &[_]| agents.iter().filter(|agent| states.contains(&agent.delivery)).count();
    let (state, detail) = match (with(&[Delivered]), with(&[NoFile, Unconfirmed, Shared, Failed])) {
        _ if !enabled => (Health::Off, is_off("guidance.enabled")),
        _ if with(&[Empty]) == agents.len() => (
            Health::Working,
            "There is nothing to deliver until a convention is approved or Slack is read.".into(),
        ),
        (files, wakes) => {
            let (files, wakes) = (count(files, "instructions file"), count(wakes, "agent"));
            (Health::Working, format!("In {files}, and in Kiki's wakes of {wakes}."))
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
        "{to_review} conventions await review. Kiki keeps {MAX_CANDIDATES} from Slack and as many \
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

/// `found` is the agent that the setting names, or a sentence about why there is none. `obstacle` is
/// why it cannot call a route.
pub fn editor(
    found: Result<&Agent, String>,
    obstacle: Option<&str>,
    settings: &Guidance,
    corrections: &Corrections,
) -> Check {
    let check = |state, detail| Feature::Guidance.check("Editor", state, detail);
    let agent = match found {
        Ok(agent) => agent,
        Err(why) => return check(Health::Broken, why),
    };
    let (name, editor) = (one_line(&agent.name, 80), corrections.editor.as_ref());
    let batch = editor.and_then(|it| it.batch.as_ref()).filter(|batch| batch.agent == agent.id);
    if let Some(obstacle) = obstacle {
        let complaint = format!(
            "{name} {obstacle}. An editor answers through Kiki's route, so choose an agent that \
             runs on Paperclip's server."
        );
        return check(Health::Broken, about(EDITOR, complaint));
    }
    if !can_be_woken(agent) {
        let complaint = format!(
            "{name} cannot be started now. Resume it and let it wake on demand, or choose another."
        );
        return check(Health::Broken, about(EDITOR, complaint));
    }
    if let Some(trouble) = batch.and_then(|batch| trouble(batch, &name)) {
        return check(Health::Warning, about(EDITOR, trouble));
    }
    let last = batch.map_or(format!("{name} has not run yet."), |batch| {
        format!(
            "{name} made {} from the batch of {}.",
            count(batch.taken().suggestions, "suggestion"),
            readable(batch.at)
        )
    });
    let waiting = count(editor.map_or(0, |editor| editor.waiting()), "new source");
    let without = if settings.learn_from_comments {
        ""
    } else {
        " It gets only candidates from Slack, and no comments."
    };
    check(Health::Working, format!("{last} Waiting for it: {waiting}.{without}"))
}

fn trouble(batch: &Batch, name: &str) -> Option<String> {
    match &batch.stage {
        _ if batch.is_answered => None,
        Stage::NotStarted(why) => {
            Some(format!("Kiki could not start {name}: {why}. It tries again in 15 minutes."))
        }
        Stage::Failed(why) => Some(format!(
            "{name}'s run failed ({why}). It gets the batch again a day after the last."
        )),
        Stage::Finished => Some(format!(
            "{name}'s run ended without an answer through Kiki's route. It needs a shell with \
             curl, and must be able to reach Paperclip's API."
        )),
        Stage::Unconfirmed | Stage::Running(_) => None,
    }
}
