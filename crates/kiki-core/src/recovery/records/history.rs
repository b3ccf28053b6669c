//! Signs of life, responses and progress, from the issue list and from an issue's history.

use std::collections::BTreeMap;

use kiki_signals::without_secrets;
use kiki_wit::{
    agents::Availability,
    tracker::{Actor, BilledRun, Brake, Change, Event, History, Issue, Status, Trigger},
    types::{Run, RunState},
};

use super::{
    IssueRecords,
    record::{Headway, HistorySummary, Parked, RecentRuns, Said},
};
use crate::{
    last_words,
    names::name,
    recovery::{
        company::{
            Company, assigned_agent, began_at, ended_at, failed_run, heard_at, is_open, running,
        },
        cost::Cost,
    },
    time::{Instant, MINUTE, SECOND},
};

/// `History` holds at most this many runs.
const RUNS_IN_A_HISTORY: usize = 200;
/// Paperclip posts a run's last words a moment after its end.
const LAST_WORDS_LAG: i64 = MINUTE;
const LONGEST_QUESTION: usize = 1000;

impl IssueRecords {
    /// Takes in a history that was read after `issue` was listed.
    pub fn read(&mut self, company: &Company, issue: &Issue, history: &History) {
        let Some(record) = self.issues.get_mut(&issue.id) else { return };
        let mut moves = history.events.iter().rev().filter_map(|event| match event.change {
            Change::Status(status) => Some((event, status)),
            _ => None,
        });
        let (last_move, move_before) = (moves.next(), moves.next());
        record.since = record.since.max(last_move.map_or(0, |(event, _)| event.at));

        let summary = record.history.get_or_insert_default();
        let blocking = last_move.filter(|(_, status)| *status == Status::Blocked);
        summary.parked = blocking.and_then(|(event, _)| match (&event.by, move_before) {
            (Actor::Host, Some((_, Status::InReview))) => Some(Parked::FromReview),
            (Actor::Host, _) => Some(Parked::FromWork),
            (Actor::Person(_), _) => Some(Parked::ByPerson(event.at)),
            _ => None,
        });
        (summary.read_at, summary.read_through) = (company.now, fingerprint(issue));
        summary.question = history
            .question
            .as_ref()
            .map(|it| without_secrets(it).chars().take(LONGEST_QUESTION).collect());
        summary.said = said(issue, history);
        summary.left_by = left_by(issue, &history.events);
        for event in &history.events {
            summary.take_event(event, assigned_agent(issue), &history.runs);
        }
        summary.reopened = was_reopened(&history.events);
        summary.take_listing(issue);
        summary.count_runs(company, issue, history);
    }

    /// Whether runs still start although the brake is on. A blocker stops no wake by a comment,
    /// so in such a loop any live run will start the next.
    pub fn outruns(&self, company: &Company, brake: &Brake, issue: &Issue) -> bool {
        let history = self.history(&issue.id);
        let is_fed =
            history.and_then(|it| it.recent_runs.as_ref()).is_some_and(|it| it.is_fed_by_comments);
        let is_live =
            |run: &Run| run.state != RunState::Scheduled && (is_fed || began_under(brake, run));
        let listed = issue.last_run.iter().filter(|run| began_under(brake, run)).map(ended_at);
        // Setting the issue aside cancels its runs, so those before them say nothing any more.
        let earlier = history.filter(|_| !company.set_aside.contains_key(&issue.id));
        let mut ends = listed.chain(earlier.map(|it| it.outran_at));
        // An issue lists only one of its live runs.
        let running = company.agents.iter().flat_map(|agent| &agent.running);
        let running = running.filter(|run| run.issue.as_ref() == Some(&issue.id));
        issue.live_run.iter().chain(running).any(is_live)
            || ends.any(|at| company.now - at <= MINUTE)
    }
}

impl HistorySummary {
    pub(super) fn observe(&mut self, company: &Company, issue: &Issue) {
        self.forget_the_future(company.now);
        self.take_listing(issue);
        let Some(agent) = company.watched(issue) else { return };
        // A declined wake says nothing more once its reason is known, or a run has started.
        let latest_run = issue.live_run.as_ref().or(issue.last_run.as_ref());
        let started_at = latest_run.and_then(|run| run.started_at).unwrap_or(0);
        let explained = agent.availability != Availability::Available
            || agent.daily_cap_reached
            || issue.hold.is_some();
        for reminders in self.reminders.iter_mut().filter(|it| it.agent == agent.id) {
            let is_its_run =
                |run: &&Run| run.agent == agent.id && run.created_at >= reminders.last_at;
            // A run that failed or never executed is no reminder that the agent ignored.
            match (issue.put_off.as_ref().filter(is_its_run), failed_run(issue).filter(is_its_run))
            {
                (_, Some(_)) => reminders.refund(),
                (Some(run), None) if started_at < reminders.last_at => {
                    reminders.put_off(ended_at(run), run.error_code.as_deref());
                }
                _ => {}
            }
            reminders.admit(started_at);
            reminders.declined.take_if(|_| explained);
        }
    }

    fn take_event(&mut self, event: &Event, assignee: Option<&str>, runs: &[BilledRun]) {
        let by_assignee = matches!(&event.by, Actor::Agent(id) if Some(id.as_str()) == assignee);
        let by_person = matches!(event.by, Actor::Person(_));
        let is_life = match (&event.by, &event.change) {
            (Actor::Kiki, _) | (Actor::Host, Change::Status(Status::Blocked)) => false,
            (_, Change::Status(_) | Change::Assignee(_)) => true,
            (_, Change::Comment | Change::Work) => by_assignee || by_person,
            (_, Change::Other) => false,
        };
        if is_life {
            self.life_at = self.life_at.max(event.at);
        }
        // A hand-over that the records have lost. A remedy's change of assignee is a person's act.
        if let (Actor::Kiki, Change::Assignee(Some(_))) = (&event.by, &event.change)
            && event.at > self.progress_at + MINUTE
        {
            self.handed_to = self.handed_to.take().or(assignee.map(str::to_owned));
        }
        if let (Actor::Agent(_), Change::Assignee(_)) = (&event.by, &event.change) {
            self.passed_at = self.passed_at.max(event.at);
        }
        if by_assignee && matches!(event.change, Change::Comment | Change::Work) {
            self.take_response(assignee, event.at);
        }
        if by_person {
            self.person_at = self.person_at.max(event.at);
            match event.change {
                Change::Status(_) => self.moved_at = self.moved_at.max(event.at),
                Change::Assignee(_) => self.assigned_at = self.assigned_at.max(event.at),
                Change::Comment | Change::Work | Change::Other => {}
            }
        }
        let first_review = event.change == Change::Status(Status::InReview)
            && self.review_at <= self.person_at
            && event.at > self.person_at;
        if first_review {
            self.review_at = event.at;
        }
        // An agent often hands the issue on as it sends it to review.
        let by_its_agent = by_assignee
            || matches!(&event.by, Actor::Agent(id) if runs.iter().any(|it| it.run.agent == *id));
        if by_its_agent && (first_review || event.change == Change::Status(Status::Done)) {
            self.advanced_at = self.advanced_at.max(event.at);
        }
    }

    fn take_listing(&mut self, issue: &Issue) {
        if let Some(at) = issue.assignee_commented_at {
            self.take_response(assigned_agent(issue), at);
        }
        self.commented_at = issue.person_commented_at.unwrap_or(0);
        self.person_at = self.person_at.max(self.commented_at);
        let unblocked_at = issue.blocker_resolved_at.unwrap_or(0);
        self.take_progress(self.person_at.max(self.review_at).max(unblocked_at));
    }

    /// Each response counts once, so that a clock set back cannot make it answer a later reminder.
    fn take_response(&mut self, agent: Option<&str>, at: Instant) {
        if at <= self.response_at {
            return;
        }
        self.response_at = at;
        for reminders in &mut self.reminders {
            if Some(&*reminders.agent) == agent && at >= reminders.last_at {
                reminders.unanswered = 0;
            }
        }
    }

    /// After the clock is set back, a rest starts again instead of lasting until it catches up.
    fn forget_the_future(&mut self, now: Instant) {
        self.woken_at = self.woken_at.min(now);
        for reminders in &mut self.reminders {
            reminders.last_at = reminders.last_at.min(now);
            if let Some(declined) = &mut reminders.declined {
                declined.at = declined.at.min(now);
            }
        }
    }

    fn count_runs(&mut self, company: &Company, issue: &Issue, history: &History) {
        // An agent that a timer woke works on its issues in a run that is tied to none.
        let untied = company.assignee(issue).into_iter().flat_map(|agent| {
            agent.running.iter().chain(&agent.latest_runs).filter(|run| run.issue.is_none())
        });
        let worked = history.runs.iter().map(|it| &it.run).chain(untied);
        let worked = worked.filter(|run| run.state != RunState::Failed || company.is_good(run));
        let was_heard_in = |run: &&Run| {
            let end = run.ended_at.map_or(Instant::MAX, |at| at + LAST_WORDS_LAG);
            run.started_at.is_some_and(|start| self.headway(start..=end) > Headway::None)
        };
        let worked_at = worked.filter(was_heard_in).map(began_at).max();
        self.ran_at = self.ran_at.max(worked_at.unwrap_or(0));

        let brake = company.brake_on(issue);
        let ended = history.runs.iter().map(|it| &it.run).filter(|run| run.ended_at.is_some());
        let under_it = ended.filter(|run| brake.is_some_and(|brake| began_under(brake, run)));
        self.outran_at = under_it.map(ended_at).max().unwrap_or(0);

        let mut earlier = history
            .runs
            .iter()
            .rev()
            .filter(|it| it.run.started_at.is_some_and(|at| at <= self.advanced_at));
        let first = earlier.find(|it| it.trigger != Trigger::FollowUp);
        self.others_started_at =
            first.filter(|it| it.trigger != Trigger::Kiki).map_or(0, |it| it.run.created_at);

        let since_progress = history.runs.iter().filter(|it| it.run.created_at >= self.progress_at);
        self.cost = since_progress.clone().sum();

        let window_start = company.now - company.settings.loop_window.0;
        let counts = |BilledRun { run, .. }: &&BilledRun| {
            let excused = run.state == RunState::Failed && run.created_at <= self.failing_until;
            run.created_at >= window_start && run.started_at.is_some() && !excused
        };
        let recent: Vec<_> = since_progress.filter(counts).collect();
        let is_cut_short = recent.len() >= RUNS_IN_A_HISTORY - 1;
        let count = (recent.len() as u32).max(if is_cut_short { issue.recent_runs } else { 0 });
        let is_loop = count >= company.settings.loop_runs;
        // While the brake holds, the loop that it stopped stays on record.
        if is_loop || company.brake_on(issue).is_none() {
            self.recent_runs = recent.first().map(|first| RecentRuns {
                cost: Cost { runs: count.into(), ..recent.iter().copied().sum() },
                since: first.run.created_at,
                starter: is_loop.then(|| starter(company, &recent)),
                is_fed_by_comments: recent
                    .iter()
                    .rev()
                    .take(3)
                    .any(|it| it.trigger == Trigger::Comment),
            });
        }
    }
}

/// The blocker takes hold a moment after its issue is made.
fn began_under(brake: &Brake, run: &Run) -> bool {
    run.state != RunState::Cancelled && run.started_at > Some(brake.created_at + 2 * SECOND)
}

/// Words from before a person's last comment have had their answer.
fn said(issue: &Issue, history: &History) -> Option<Said> {
    let words = last_words::of(&history.comments, assigned_agent(issue)?)?;
    (Some(words.at) >= issue.person_commented_at).then(|| Said {
        gist: last_words::gist(&words.body),
        likeness: last_words::likeness(&words.body),
    })
}

fn left_by(issue: &Issue, events: &[Event]) -> Option<String> {
    let decides = |it: &&Event| {
        matches!((&it.by, &it.change), (Actor::Person(_), _) | (_, Change::Assignee(_)))
    };
    match events.iter().rfind(decides).map(|event| &event.by) {
        _ if assigned_agent(issue).is_some() => None,
        Some(Actor::Agent(agent)) => Some(agent.clone()),
        Some(_) => None,
        None => issue.filed_by.clone(),
    }
}

/// What started most of these runs, as the subject of a sentence.
fn starter(company: &Company, runs: &[&BilledRun]) -> String {
    let mut counts = BTreeMap::<Trigger, usize>::new();
    runs.iter().for_each(|run| *counts.entry(run.trigger).or_default() += 1);
    let agents = runs.iter().filter_map(|it| company.agent(&it.run.agent)).map(name);
    let agents: Vec<_> =
        std::collections::BTreeSet::from_iter(agents).into_iter().take(4).collect();
    let agents = agents.join(" and ");
    match counts.into_iter().max_by_key(|(_, count)| *count).map(|(trigger, _)| trigger) {
        Some(Trigger::Kiki) => format!("Kiki's wakes of {agents}"),
        Some(Trigger::FollowUp) => format!("Paperclip's retries and follow-ups for {agents}"),
        Some(Trigger::Comment) => format!("Comments that wake {agents}"),
        Some(Trigger::Assignment) => format!("Assignments to {agents}"),
        Some(Trigger::Timer) => format!("Timers of {agents}"),
        Some(Trigger::Other) | None => format!("Wakes of {agents}"),
    }
}

fn was_reopened(events: &[Event]) -> bool {
    let since_a_person = events.iter().rev().take_while(|it| !matches!(it.by, Actor::Person(_)));
    let newest_first = since_a_person.filter_map(|event| match event.change {
        Change::Status(status) => Some(status),
        _ => None,
    });
    newest_first.skip_while(|status| !is_open(*status)).any(|status| status == Status::Done)
}

pub(super) fn listed_life_at(issue: &Issue) -> Instant {
    let ran_at =
        running(issue).map(heard_at).max(issue.last_run.as_ref().and_then(|it| it.ended_at));
    let commented_at = issue.assignee_commented_at.max(issue.person_commented_at);
    // Paperclip wakes the assignee when a blocker is done, and a reminder must not race that.
    ran_at.max(commented_at).max(issue.blocker_resolved_at).unwrap_or(0).max(issue.created_at)
}

pub(super) fn fingerprint(issue: &Issue) -> [Instant; 3] {
    let end = |run: &Option<Run>| run.as_ref().and_then(|run| run.ended_at).unwrap_or(0);
    [issue.updated_at, end(&issue.last_run), end(&issue.put_off)]
}
