//! Which tasks want a turn, what Kiki does in one, and what it must put back.

use kiki_wit::{
    agents::{Agent, Availability},
    tracker::Issue,
    types::{Run, RunState},
};

use super::{
    fix::{Ending, Fix, FixState, Task, TaskState},
    judge::Judge,
    list::Fixes,
};
use crate::{
    recovery::{
        company::{Company, began_at, ended_at, is_open, running},
        fallback::Room,
        records::IssueRecords,
        requests::CARRY_ON,
        results::{EntryKind, News},
        steps::{Effect, Step, Undo},
    },
    text::markdown,
    time::{DAY, Instant, MINUTE, SECOND},
};

/// Kiki cannot change an issue that it may not see, and stops looking for it after this time.
const LONGEST_OUT_OF_SIGHT: i64 = 90 * DAY;

/// A further try waits this long after a run, which is enough for most programs to shut down.
const PAUSE_AFTER_A_RUN: i64 = 5 * SECOND;

/// A task that wants its turn.
pub struct Due<'a> {
    pub issue: &'a Issue,
    pub wakes: bool,
    pub by_person: bool,
    /// It is among the first few of its fix.
    pub goes_first: bool,
    /// It stops a loop, whose issue never holds still.
    pub stops: bool,
}

/// What Kiki does to one issue in a task's turn.
pub struct Order<'a> {
    /// Who will hold the issue. None if it stays with no agent.
    pub agent: Option<&'a Agent>,
    pub label: String,
    pub steps: Vec<Step>,
    /// The board member who pressed. Their rights are checked, and an answer is posted as theirs.
    pub user: Option<String>,
    pub comment: String,
    pub is_answer: bool,
    /// The agent for whom it stands in.
    pub stands_in_for: Option<&'a Agent>,
    pub request: String,
}

impl Fixes {
    /// While a failure lasts, each wake costs three runs. So one issue tries it first.
    pub fn due<'a>(
        &self,
        company: &Company<'a>,
        records: &IssueRecords,
        room: &mut Room,
    ) -> Vec<Due<'a>> {
        let mut due = Vec::new();
        for fix in self.list.iter().filter(|fix| fix.is_at_work()) {
            let is_started = |task: &Task| matches!(task.state, TaskState::Started(_));
            let mut is_being_tried = fix.tasks.iter().any(is_started);
            let waiting =
                fix.tasks.iter().enumerate().filter(|(_, it)| it.state == TaskState::Waiting);
            for (place, task) in waiting {
                let Some(issue) = company.issue(&task.subject.issue_id) else { continue };
                let steps = fix.next_steps(task, issue);
                let wakes = steps.iter().any(Step::is_wake);
                let judge = Judge { fix, task, company, records };
                let is_a_trial = !fix.is_proven
                    && match fix.spare {
                        Some(_) => fix.state == FixState::Working,
                        None => wakes && judge.meets_a_failure(),
                    };
                let needs_room_on = fix.spare.as_ref().filter(|_| task.stay.since.is_none());
                let is_held_back = (is_a_trial && is_being_tried)
                    || needs_room_on.is_some_and(|spare| room.is_full(spare))
                    || judge.anothers_run(issue).is_some()
                    || (wakes && is_too_soon_to_wake(&judge, issue));
                if steps.is_empty() || is_held_back {
                    continue;
                }
                is_being_tried |= is_a_trial;
                needs_room_on.into_iter().for_each(|spare| room.take(spare));
                due.push(Due {
                    issue,
                    wakes,
                    by_person: fix.by.is_person(),
                    goes_first: place < company.settings.wakes_per_sweep as usize || is_a_trial,
                    stops: task.expects == Effect::Stop,
                });
            }
        }
        due
    }

    /// Judges the issue's waiting task once more, and marks it as started. Save that before any step.
    pub fn start<'a>(
        &mut self,
        company: &Company<'a>,
        records: &IssueRecords,
        issue: &Issue,
    ) -> Option<Order<'a>> {
        self.forget_replaced_overrides(issue);
        let (fix, place) = self.open_task(&issue.id)?;
        if fix.state == FixState::Working {
            fix.judge_task(place, company, records);
        }
        let task = Some(&fix.tasks[place]).filter(|task| task.state == TaskState::Waiting)?;
        let order = Order {
            agent: fix.agent.as_ref().map_or(company.assignee(issue), |id| company.agent(id)),
            label: fix.label.clone(),
            steps: fix.next_steps(task, issue),
            user: fix.by.board_user().map(str::to_owned),
            comment: fix.comment_text(task),
            is_answer: fix.answer.is_some(),
            stands_in_for: task.undo.iter().find_map(|undo| match undo {
                Undo::Return { agent, .. } => company.agent(agent),
                _ => None,
            }),
            request: match &fix.answer {
                Some(answer) => format!("{}\n\n> {answer}\n\n{CARRY_ON}", fix.request),
                None => fix.request.clone(),
            },
        };
        if fix.spare.is_some() {
            fix.tasks[place].stay.since.get_or_insert(company.now);
        }
        if fix.state == FixState::Working {
            let is_running = running(issue).is_some() && !order.steps.iter().any(Step::is_wake);
            let task = &mut fix.tasks[place];
            if task.expects == Effect::Run && is_running {
                task.expects = Effect::Change;
            }
            (task.state, task.tries) = (TaskState::Started(company.now), task.tries + 1);
            fix.moved_at = company.now;
        }
        Some(order)
    }

    /// An earlier fix must not take for its own an override that a later one sets to the same value.
    fn forget_replaced_overrides(&mut self, issue: &Issue) {
        let tasks =
            self.list.iter_mut().filter(|it| it.spare.is_none()).flat_map(|it| &mut it.tasks);
        for task in tasks.filter(|it| it.subject.issue_id == issue.id && !it.is_open()) {
            task.undo.retain(|undo| !matches!(undo, Undo::Override(_)) || undo.applies_to(issue));
        }
    }

    /// Paperclip has confirmed an order's changes. Save that before its wake: after a crash, a run
    /// on a spare could otherwise pass for a cure of the agent's own model.
    pub fn changed(&mut self, issue: &str) {
        if let Some((fix, place)) = self.open_task(issue) {
            let task = &mut fix.tasks[place];
            task.changed_at.get_or_insert(fix.moved_at);
            task.stay.is_applied = task.stay.since.is_some();
        }
    }

    /// Paperclip has confirmed the steps of an order. An issue that is done is no longer listed, so
    /// that is the only proof of it.
    pub fn carried_out(&mut self, issue: &str) {
        self.changed(issue);
        if let Some((fix, place)) = self.open_task(issue) {
            let task = &mut fix.tasks[place];
            task.opening.clear();
            // A second try must not set again what a person has since removed.
            task.steps.retain(|step| !matches!(step, Step::Override(_)));
            if task.expects == Effect::Done {
                task.state = TaskState::Changed;
            }
        }
    }

    /// Its wake came while the last run was winding up, so it need not wait for an effect.
    pub fn was_early(&mut self, issue: &str) {
        if let Some((fix, place)) =
            self.open_task(issue).filter(|(fix, at)| fix.tasks[*at].tries == 1)
        {
            fix.tasks[place].state = TaskState::Waiting;
        }
    }

    /// Paperclip said no to a step, so no effect will come.
    pub fn refused(&mut self, now: Instant, issue: &str, reason: &str) {
        let why =
            format!("Paperclip refused: {reason}. Look at the issue, then try another remedy.");
        if let Some((fix, place)) = self.open_task(issue) {
            fix.tasks[place].state = TaskState::Failed { at: now, why };
            if fix.state != FixState::Working {
                let (how, detail) = fix.conclusion();
                let news = fix.end(now, how, detail);
                self.news.push(news);
            }
        }
    }

    /// Kiki only observes, so the issue's fix ends where it would have begun.
    pub fn observed(&mut self, now: Instant, issue: &str) {
        if let Some((fix, _)) = self.open_task(issue) {
            fix.end(now, Ending::Closed, String::new());
            fix.tasks.clear();
        }
    }

    /// For a rehearsal: the issue's task is under way, and the fix's other issues may follow.
    pub fn suppose_it_works(&mut self, now: Instant, issue: &str) {
        if let Some((fix, place)) = self.open_task(issue) {
            fix.is_proven = true;
            fix.tasks[place].state = TaskState::Started(now);
            if fix.spare.is_some() {
                fix.tasks[place].stay.since.get_or_insert(now);
                fix.tasks[place].stay.is_applied = true;
            }
        }
    }

    fn open_task(&mut self, issue: &str) -> Option<(&mut Fix, usize)> {
        self.list.iter_mut().rev().filter(|fix| fix.is_at_work()).find_map(|fix| {
            let place =
                fix.tasks.iter().position(|it| it.subject.issue_id == issue && it.is_open())?;
            Some((fix, place))
        })
    }

    /// What has served its time, by issue: an override once the fix has not taken or the issue has
    /// closed or left its agent, and the taking of an issue from its agent once the brake is off.
    /// One whose agent was terminated meanwhile stays set aside, so that it is reported as theirs.
    pub fn to_put_back(&self, company: &Company) -> Vec<(String, Undo)> {
        let mut spent = self.ended_stays();
        for fix in self.list.iter().rev().filter(|fix| fix.spare.is_none()) {
            for task in fix.tasks.iter().filter(|task| !task.undo.is_empty() && !task.is_open()) {
                let issue = company.issue(&task.subject.issue_id).filter(|it| is_open(it.status));
                let serves = |undo: &Undo| {
                    issue.is_some_and(|issue| match undo {
                        Undo::Assign(agent) => {
                            let state = company.agent(agent).map(|it| it.availability);
                            issue.assignee.is_none()
                                && (company.brake_on(issue).is_some()
                                    || state == Some(Availability::Terminated))
                        }
                        Undo::Override(_) | Undo::Return { .. } => {
                            matches!(task.state, TaskState::Ran | TaskState::Changed)
                                && company.assignee(issue).map(|it| it.id.as_str())
                                    == fix.agent_of(task)
                        }
                    })
                };
                let undos = task.undo.iter().filter(|undo| !serves(undo));
                spent.extend(undos.map(|undo| (task.subject.issue_id.clone(), undo.clone())));
            }
        }
        spent
    }

    /// What is to be put back of the fallbacks, by issue.
    pub fn ended_stays(&self) -> Vec<(String, Undo)> {
        let tasks = self.list.iter().rev().flat_map(|fix| &fix.tasks);
        let undos = tasks.filter(|task| task.stay.end.is_some()).flat_map(|task| {
            task.undo.iter().map(|undo| (task.subject.issue_id.clone(), undo.clone()))
        });
        undos.collect()
    }

    /// The issues on which a fallback has something to put back.
    pub fn on_a_spare(&self) -> Vec<String> {
        let tasks = self.list.iter().filter(|fix| fix.spare.is_some()).flat_map(|fix| &fix.tasks);
        tasks.filter(|it| !it.undo.is_empty()).map(|it| it.subject.issue_id.clone()).collect()
    }

    /// All that is yet to be put back on this issue.
    pub fn undo(&self, issue: &str) -> Vec<Undo> {
        let tasks = self.list.iter().rev().flat_map(|fix| &fix.tasks);
        tasks.filter(|it| it.subject.issue_id == issue).flat_map(|it| it.undo.clone()).collect()
    }

    /// `has_changed_it`: the issue was still as Kiki had left it.
    pub fn was_put_back(&mut self, now: Instant, issue: &str, undo: &Undo, has_changed_it: bool) {
        for fix in &mut self.list {
            let is_its = |it: &&mut Task| it.subject.issue_id == issue && it.undo.contains(undo);
            let Some(task) = fix.tasks.iter_mut().find(is_its) else { continue };
            task.undo.retain(|it| it != undo);
            task.stay.until = task.stay.since.map(|_| now);
            let text = match undo {
                _ if fix.spare.is_none() || !has_changed_it => continue,
                Undo::Return { .. } => "Gave it back to its agent.",
                _ => "Took the fallback's model off it.",
            };
            task.stay.is_applied = true;
            self.news.push(News::line(now, task.subject.clone(), EntryKind::Mend, text.into()));
        }
    }

    pub fn lost_sight_of(&mut self, now: Instant, issue: &str) {
        let old = self.list.iter_mut().filter(|fix| now - fix.at > LONGEST_OUT_OF_SIGHT);
        let tasks = old.flat_map(|fix| &mut fix.tasks);
        tasks.filter(|it| it.subject.issue_id == issue).for_each(|task| task.undo.clear());
    }
}

fn is_too_soon_to_wake(judge: &Judge, issue: &Issue) -> bool {
    let now = judge.company.now;
    let has_just_ended = |run: &Run| (0..PAUSE_AFTER_A_RUN).contains(&(now - ended_at(run)));
    // A run that this hook's reminder began has missed the answer, yet would pass for its own.
    let has_just_begun = |run: &Run| {
        run.state != RunState::Scheduled && (0..MINUTE).contains(&(began_at(run) - now))
    };
    (judge.task.tries > 0 && issue.last_run.as_ref().is_some_and(has_just_ended))
        || issue.live_run.as_ref().is_some_and(has_just_begun)
        || judge.agent().is_some_and(|it| it.availability != Availability::Available)
}

impl Fix {
    /// Kiki's own steps for the task's next turn.
    fn next_steps(&self, task: &Task, issue: &Issue) -> Vec<Step> {
        if self.state != FixState::Working {
            return task.opening.clone();
        }
        let has_run =
            issue.live_run.as_ref().is_some_and(|it| Some(&*it.agent) == self.agent_of(task));
        let is_needed = |step: &&Step| match step {
            Step::Page(_) => false,
            // A wake would only join the live run. An answer must reach the agent all the same.
            Step::Wake => !has_run || self.answer.is_some(),
            // A second try repeats no comment that may already be there.
            Step::Comment if task.tries > 0 => {
                let is_missing = issue.person_commented_at < Some(self.at);
                self.answer.is_some() && self.by.board_user().is_some() && is_missing
            }
            _ => true,
        };
        task.steps.iter().filter(is_needed).cloned().collect()
    }

    /// An answer stays exactly as it was typed.
    fn comment_text(&self, task: &Task) -> String {
        match (&self.answer, self.by.board_user()) {
            (Some(answer), Some(_)) => answer.clone(),
            (Some(answer), None) => {
                format!("Kiki, an answer from {} in Slack: {answer}", markdown(self.by.name()))
            }
            // That wake's reason can ask for nothing.
            _ if task.steps.contains(&Step::WakeAfresh) => {
                format!("{} {}", self.comment, self.request)
            }
            (None, _) => self.comment.clone(),
        }
    }
}
