//! The editor's line in the checklist.

use kiki_wit::agents::Agent;

use super::{Batch, Editor, MAX_RUNS_A_DAY, MAX_WAITING};
use crate::{
    errand::Phase,
    health::{Check, Feature, Health},
    recovery::can_be_woken,
    settings::{Guidance, about},
    text::{count, one_line},
    time::{DAY, Instant, readable},
};

pub const SETTING: &str = "guidance.editorAgentId";

impl Editor {
    /// Why it is asked through an issue, as the end of a sentence that starts with its name.
    /// `obstacle` is why it cannot call a route.
    pub fn why_through_issue(
        &self,
        agent: &Agent,
        obstacle: Option<&'static str>,
    ) -> Option<&'static str> {
        let was_silent = self.silent_agent.as_ref() == Some(&agent.id);
        obstacle.or(was_silent.then_some("ended a run without an answer through Kiki's route"))
    }

    pub fn check(
        &self,
        agent: &Agent,
        obstacle: Option<&'static str>,
        settings: &Guidance,
        now: Instant,
    ) -> Check {
        let name = one_line(&agent.name, 80);
        let batch = self.batch.as_ref().filter(|batch| batch.agent == agent.id);
        let overflow = self.overflowed_at.filter(|at| now - at < DAY).map(|_| {
            format!(
                "people write more than {name} can read in {MAX_RUNS_A_DAY} runs a day. Past \
                 {MAX_WAITING} sources, Kiki drops those that sound least like a rule."
            )
        });
        let (state, first) = match batch.and_then(|batch| trouble(batch, &name)).or(overflow) {
            _ if !can_be_woken(agent) => {
                let fix = "Resume it and let it wake on demand, or choose another.";
                (Health::Broken, about(SETTING, format!("{name} cannot be started now. {fix}")))
            }
            Some(trouble) => (Health::Warning, about(SETTING, trouble)),
            None => (Health::Working, last_batch(batch, &name)),
        };
        let mut sentences =
            vec![first, format!("Waiting for it: {}.", count(self.waiting(), "new source"))];
        sentences.extend(self.cost(now));
        sentences.extend(self.why_through_issue(agent, obstacle).map(|why| {
            format!("Kiki asks through an issue, which gets nothing of a private channel, because {name} {why}.")
        }));
        sentences.extend((!settings.learn_from_comments).then(|| "It gets no comments.".into()));
        Feature::Guidance.check("Editor", state, sentences.join(" "))
    }

    fn cost(&self, now: Instant) -> Option<String> {
        let runs =
            Some(Vec::from_iter(self.runs_of_the_last_day(now))).filter(|it| !it.is_empty())?;
        let characters = count(runs.iter().map(|run| run.characters).sum::<usize>(), "character");
        let tokens = match runs.iter().map(|run| run.tokens).sum::<u64>() {
            0 => String::new(),
            tokens => format!(" and at least {}", count(tokens, "token")),
        };
        let runs = count(runs.len(), "run");
        Some(format!(
            "In the last day it had {runs} of at most {MAX_RUNS_A_DAY}, with {characters}{tokens}."
        ))
    }
}

fn last_batch(batch: Option<&Batch>, name: &str) -> String {
    let Some(batch) = batch else { return format!("{name} has not run yet.") };
    let (made, at) = (count(batch.taken().suggestions, "suggestion"), readable(batch.errand.at));
    let refused = batch.refusal.as_ref().map(|why| format!(" Kiki refused a suggestion: {why}"));
    let refused = refused.unwrap_or_default();
    match batch.is_settled || batch.is_answered {
        true => format!("{name} made {made} from the batch of {at}.{refused}"),
        false => format!("{name} got a batch at {at}, and has not answered yet.{refused}"),
    }
}

fn trouble(batch: &Batch, name: &str) -> Option<String> {
    let clause = |why: &str| one_line(why.trim_end_matches('.'), 200);
    match &batch.errand.phase {
        _ if batch.is_answered || !batch.is_settled => None,
        Phase::NotStarted(why) => {
            Some(format!("Kiki could not start {name}: {}. It will try again.", clause(why)))
        }
        Phase::Failed(why) => {
            Some(format!("{name}'s run failed: {}. It will get the batch again.", clause(why)))
        }
        Phase::Finished => Some(format!("{name}'s run ended without an answer.")),
        _ => None,
    }
}
