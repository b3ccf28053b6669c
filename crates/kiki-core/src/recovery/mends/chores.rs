//! What Kiki itself does to one issue for a remedy, in this order: clear, move, tell, wake.

use kiki_wit::{
    agents::Agent,
    tracker::{Issue, Status},
};

use super::{
    Mends,
    mend::{Mend, Stage, Task, TaskState},
};
use crate::{
    recovery::{
        cause::Cause,
        company::{Company, is_open},
        records::{IssueRecords, Parked},
        remedy::Remedy,
        wording::comments::{AFTER_A_FAILURE, CARRY_ON, NAME_A_REVIEWER, TAKE_OVER},
    },
    text::markdown,
};

/// All but the comment and the wake are safe to repeat.
pub struct Chores<'a> {
    /// Who will hold the issue.
    pub agent: &'a Agent,
    pub label: String,
    pub cause: Cause,
    pub brakes: bool,
    pub releases: bool,
    pub drops: Vec<String>,
    pub status: Option<Status>,
    pub reassigns: bool,
    /// The board member whose right to reassign must be checked.
    pub user: Option<String>,
    pub comment: Option<Comment>,
    /// What the wake asks, if there is to be one.
    pub request: Option<String>,
}

pub enum Comment {
    ByKiki(String),
    /// A board member's own answer.
    ByUser(String, String),
}

impl Mends {
    /// Marks the issue's task as started, which must be saved before any chore is done.
    pub fn start<'a>(
        &mut self,
        company: &Company<'a>,
        records: &IssueRecords,
        issue: &Issue,
    ) -> Option<Chores<'a>> {
        let (mend, place) = self.find_task(&issue.id, |state| *state == TaskState::Waiting)?;
        let chores = mend.chores(&mend.tasks[place], company, records, issue)?;
        let task = &mut mend.tasks[place];
        (task.state, task.tries) = (TaskState::Started(company.now), task.tries + 1);
        Some(chores)
    }

    /// Paperclip said no to a chore, so no run will come.
    pub fn refuse(&mut self, company: &Company, issue: &Issue, reason: &str) {
        let why =
            format!("Paperclip refused: {reason}. Look at the issue, then try another remedy.");
        let started = |state: &TaskState| matches!(state, TaskState::Started(_));
        if let Some((mend, place)) = self.find_task(&issue.id, started) {
            mend.tasks[place].state = TaskState::Failed { at: company.now, why };
        }
    }

    fn find_task(
        &mut self,
        issue: &str,
        test: impl Fn(&TaskState) -> bool,
    ) -> Option<(&mut Mend, usize)> {
        self.list.iter_mut().rev().filter(|mend| mend.stage == Stage::Working).find_map(|mend| {
            let place =
                mend.tasks.iter().position(|it| it.subject.issue_id == issue && test(&it.state))?;
            Some((mend, place))
        })
    }
}

impl Mend {
    fn chores<'a>(
        &self,
        task: &Task,
        company: &Company<'a>,
        records: &IssueRecords,
        issue: &Issue,
    ) -> Option<Chores<'a>> {
        let assignee = company.assignee(issue);
        let agent = self.agent.as_ref().map_or(assignee, |id| company.agent(id))?;
        let leaves_it_to_the_page = task.by_page && task.tries == 0;
        let parked = records.history(&issue.id).and_then(|history| history.parked);
        let status = match issue.status {
            status if !is_open(status) => Some(Status::Todo),
            Status::Blocked if !task.wakes || leaves_it_to_the_page => None,
            Status::Blocked if parked == Some(Parked::FromReview) => Some(Status::InReview),
            Status::Blocked => Some(Status::Todo),
            _ => None,
        };
        // A wake would only join the agent's live run. An answer must reach that run all the same.
        let has_run = issue.live_run.as_ref().is_some_and(|run| run.agent == agent.id);
        let wakes = task.wakes && (self.answer.is_some() || !(leaves_it_to_the_page || has_run));
        Some(Chores {
            agent,
            label: self.label.clone(),
            cause: self.cause,
            brakes: self.remedy == Remedy::Brake && !task.by_page,
            releases: self.releases(),
            drops: task.drops.clone(),
            status,
            reassigns: assignee.is_none_or(|holder| holder.id != agent.id),
            user: self.by.board_user().map(str::to_owned),
            comment: self.comment(task, issue),
            request: wakes.then(|| self.request()),
        })
    }

    /// A second try repeats no comment that may already be there.
    fn comment(&self, task: &Task, issue: &Issue) -> Option<Comment> {
        let by = markdown(self.by.name());
        match (&self.answer, self.by.board_user()) {
            (Some(answer), Some(user)) => {
                let is_there = task.tries > 0 && issue.person_commented_at >= Some(self.at);
                (!is_there).then(|| Comment::ByUser(user.to_owned(), markdown(answer)))
            }
            _ if task.tries > 0 => None,
            (Some(answer), None) => Some(Comment::ByKiki(format!(
                "Kiki, an answer from {by} in Slack: {}",
                markdown(answer)
            ))),
            (None, _) => Some(Comment::ByKiki(format!(
                "Kiki, fix: {by} pressed \"{}\".",
                markdown(&self.label)
            ))),
        }
    }

    fn request(&self) -> String {
        let by = self.by.name();
        match (&self.answer, self.remedy) {
            (Some(answer), _) => {
                let quoted: Vec<_> = answer.lines().map(|line| format!("> {line}")).collect();
                format!("{by} has answered you:\n\n{}\n\n{CARRY_ON}", quoted.join("\n"))
            }
            (_, Remedy::Reassign) => format!("{by} gave it to you. {TAKE_OVER}"),
            (_, Remedy::DropBlocker) => {
                format!("{by} removed a blocker that would not move. {CARRY_ON}")
            }
            (_, Remedy::ReopenBlocker) => {
                format!("Other work waits on it, so {by} started it. {CARRY_ON}")
            }
            (_, Remedy::Release) if self.cause == Cause::Looping => format!(
                "It was stopped because runs went on without progress, and {by} released it. Read \
                 its comments and do not repeat those runs. {CARRY_ON}"
            ),
            _ if self.cause == Cause::NoReviewer => NAME_A_REVIEWER.into(),
            _ if self.cause.is_failure() => AFTER_A_FAILURE.into(),
            _ => format!("{by} restarted it. {CARRY_ON}"),
        }
    }
}
