//! How a fix stands, in words, and how it ends.

use super::fix::{Ending, Fix, FixState, Task, TaskState};
use crate::{
    recovery::{
        fallback::End,
        results::{EntryKind, News},
        steps::Effect,
    },
    references,
    text::{count, few},
    time::Instant,
};

impl Fix {
    pub fn detail(&self) -> String {
        match &self.state {
            FixState::AwaitingPage(_) => {
                "Kiki's page is making the calls that only a person may.".into()
            }
            FixState::Holding(_) => "The brake is on, and stays on until it is released.".into(),
            FixState::Ended { detail, .. } => detail.clone(),
            FixState::Working => self.progress(),
        }
    }

    fn progress(&self) -> String {
        let waiting = self.count(|state| *state == TaskState::Waiting);
        let started = self.count(|state| matches!(state, TaskState::Started(_)));
        let ran = self.count(|state| *state == TaskState::Ran);
        let turn = match self.cause.is_failure() && !self.is_proven && started > 0 {
            true => "the first run to show that the failure is over",
            false => "their turn",
        };
        let progress = match (count(self.tasks.len(), "issue"), waiting) {
            (_, 0) if self.tasks.len() == 1 => {
                "Kiki has started it, and watches whether it runs.".into()
            }
            _ if self.tasks.len() == 1 => "It has not started yet, and waits for its turn.".into(),
            (all, 0) => format!("Of {all}, {ran} ran and {started} started."),
            (all, _) => {
                format!("Of {all}, {ran} ran, {started} started and {waiting} wait for {turn}.")
            }
        };
        progress + &self.left_alone()
    }

    /// A sentence with a space before it, or nothing.
    fn left_alone(&self) -> String {
        let skipped = self.tasks.iter().filter(|task| task.state == TaskState::Skipped);
        let names = skipped.clone().map(|task| references::to(&task.subject.identifier));
        match few(names, skipped.count(), 3, ", ") {
            names if names.is_empty() => names,
            names => format!(" Kiki left {names} to a person or a run that stepped in."),
        }
    }

    fn count(&self, test: impl Fn(&TaskState) -> bool) -> usize {
        self.tasks.iter().filter(|task| test(&task.state)).count()
    }

    /// What it comes to, once no task is open.
    pub(super) fn conclusion(&self) -> (Ending, String) {
        let name = |task: &Task| references::to(&task.subject.identifier);
        let ran = self.count(|state| *state == TaskState::Ran);
        let tally = match &self.tasks[..] {
            [only] => format!("{} ran.", name(only)),
            all => format!("{ran} of {} ran.{}", count(all.len(), "issue"), self.left_alone()),
        };
        let failure = self.tasks.iter().find_map(|task| match &task.state {
            TaskState::Failed { why, .. } => Some(format!("{}: {why}", name(task))),
            _ => None,
        });
        let withheld = match self.count(|state| *state == TaskState::Withheld) {
            0 => None,
            issues => {
                Some(format!("Runs still fail, so Kiki did not wake {}.", count(issues, "issue")))
            }
        };
        if failure.is_some() || withheld.is_some() {
            let sentences = [(ran > 0).then_some(tally), failure, withheld];
            return (Ending::Failed, Vec::from_iter(sentences.into_iter().flatten()).join(" "));
        }
        match self.tasks.iter().find(|task| task.state == TaskState::Changed) {
            _ if ran > 0 => (Ending::Mended, tally),
            Some(task) if task.expects == Effect::Done => {
                (Ending::Mended, format!("{} is done.", name(task)))
            }
            None if self.tasks.iter().any(|task| task.stay.end == Some(End::Withdrawn)) => {
                (Ending::Closed, "The fallback was over before a run had started on it.".into())
            }
            None if !self.tasks.is_empty() => (
                Ending::Closed,
                "A person or another run stepped in, so Kiki left the work alone.".into(),
            ),
            _ => (
                Ending::Closed,
                "Kiki started no run: none was needed, or something else holds the work.".into(),
            ),
        }
    }

    /// Returns the journal's line about that.
    pub(super) fn end(&mut self, now: Instant, how: Ending, detail: String) -> News {
        let text = match how {
            Ending::Mended => format!("Fixed by \"{}\". {detail}", self.label),
            Ending::Failed => format!("\"{}\" did not fix it. {detail}", self.label),
            Ending::Forbidden => format!("\"{}\" was not applied. {detail}", self.label),
            Ending::Closed => format!("\"{}\" has ended. {detail}", self.label),
        };
        self.state = FixState::Ended { how, at: now, detail };
        (self.request, self.comment, self.answer, self.page) = Default::default();
        for task in &mut self.tasks {
            (task.opening, task.steps) = Default::default();
            if task.is_open() {
                task.state = TaskState::Skipped;
            }
        }
        // An issue that the fix left alone was not fixed by it.
        let its_doing = self.tasks.iter().filter(|task| task.state != TaskState::Skipped);
        let mut news = match its_doing.clone().next().filter(|_| how == Ending::Mended) {
            Some(first) => {
                let (mut news, issues) =
                    (News::new(now), its_doing.map(|it| it.subject.issue_id.clone()));
                news.note_for_all(first.subject.clone(), issues, EntryKind::Mend, text);
                news
            }
            None => self.news(now, text),
        };
        news.totals.mends = (how == Ending::Mended).into();
        news.totals.failed_mends = (how == Ending::Failed).into();
        news
    }
}
