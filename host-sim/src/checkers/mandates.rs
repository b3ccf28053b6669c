//! The fixes that are at work, and who asked for them. Each remedy's effects must come from one.

use std::collections::{BTreeSet, HashMap};

use crate::bindings::tracker::Change;
use crate::bindings::types::RunState;
use crate::journal::{Entry, Fact, Fix, names};
use crate::scenario::{PERSON, UserKind};
use crate::time::SECOND;

/// One fix, from its press to its end.
pub struct Mandate {
    pub incident: String,
    pub remedy: String,
    /// As the results show it.
    label: String,
    /// The incident's issues, its root and their blockers.
    pub issues: Vec<String>,
    /// Its number in the results. A press that Kiki refused never gets one.
    pub fix: Option<usize>,
    pub is_open: bool,
    /// Kiki answered its press with an error.
    was_refused: bool,
    pub has_failed: bool,
    /// What was typed on the page.
    pub text: Option<String>,
    pub is_asked_for: bool,
    pub is_for_a_failure: bool,
    pub is_inherited: bool,
    /// On the wall clock.
    pub began_at: i64,
    /// Issues that a person has taken up since.
    overruled: Vec<String>,
    /// Runs that it did not start. One that fails or is empty has taken nothing up.
    other_runs: Vec<OtherRun>,
}

struct OtherRun {
    run: usize,
    issue: String,
    /// It is no substitute for an answer, for an acceptance, or for the removal of what blocks it.
    makes_it_needless: bool,
}

/// A responder's `:wrench:` or reply to the bot, which is good for one fix.
struct SlackRequest {
    user: String,
    is_an_answer: bool,
    /// The issues that the message names.
    about: Vec<String>,
}

#[derive(Default)]
pub struct Mandates {
    pub all: Vec<Mandate>,
    requests: Vec<SlackRequest>,
    /// By issue, its agent and the stand-in that has it.
    stand_ins: HashMap<String, (String, String)>,
}

impl Mandate {
    pub fn covers(&self, issue: &str) -> bool {
        self.issues.iter().any(|id| id == issue)
    }

    pub fn is_overruled_on(&self, issue: &str) -> bool {
        self.must_leave(issue) || self.other_runs.iter().any(|it| it.issue == issue)
    }

    fn must_leave(&self, issue: &str) -> bool {
        self.overruled.iter().any(|id| id == issue)
            || self.other_runs.iter().any(|it| it.issue == issue && it.makes_it_needless)
    }

    /// Whether Kiki can tell from this time on the wall clock that the press came first.
    pub fn precedes(&self, wall: i64) -> bool {
        self.began_at + SECOND <= wall
    }

    fn see(&mut self, entry: &Entry, issue: &str) {
        let is_overruled = match (&entry.fact, entry.persons_change()) {
            (Fact::RunStarted { for_kiki: false, created_at, run, .. }, _) => {
                let makes_it_needless =
                    entry.issue.as_ref().is_some_and(|it| match &*self.remedy {
                        "answer" | "accept" => false,
                        "drop-blocker" => !it.has_open_blocker,
                        _ => !it.is_braked,
                    });
                let other = OtherRun { run: *run, issue: issue.into(), makes_it_needless };
                self.other_runs.extend(self.precedes(*created_at).then_some(other));
                false
            }
            (Fact::RunEnded { state, is_empty, run, .. }, _)
                if *state == RunState::Failed || *is_empty =>
            {
                self.other_runs.retain(|other| other.run != *run);
                false
            }
            (_, Some(Change::Comment)) => self.precedes(entry.wall),
            (_, Some(Change::Status(_) | Change::Assignee(_))) => true,
            _ => entry.is_persons_stop() && self.precedes(entry.wall),
        };
        if is_overruled && !self.overruled.iter().any(|id| id == issue) {
            self.overruled.push(issue.into());
        }
    }
}

impl SlackRequest {
    fn distance_to(&self, fix: &Fix) -> usize {
        let [own, others] = [&self.about, &fix.issues].map(BTreeSet::from_iter);
        own.symmetric_difference(&others).count()
    }

    fn asks_for(&self, fix: &Fix) -> bool {
        let is_about_it =
            self.about.is_empty() || self.about.iter().any(|it| fix.issues.contains(it));
        is_about_it
            && self.is_an_answer == (fix.remedy == "answer")
            && fix.by.to_uppercase().contains(&self.user.to_uppercase())
    }
}

impl Mandates {
    /// The open ones that cover the issue, each with its place.
    pub fn on(&self, issue: &str) -> impl Iterator<Item = (usize, &Mandate)> {
        self.all.iter().enumerate().filter(move |(_, it)| it.is_open && it.covers(issue))
    }

    /// Those of them that may move the issue and wake its agent, as a brake may not.
    pub fn restarting(&self, issue: &str) -> impl Iterator<Item = (usize, &Mandate)> {
        self.on(issue).filter(|(_, it)| it.remedy != "brake")
    }

    /// Kiki returns the issue to the agent that a brake or a fallback took it from.
    pub fn gives_back(&self, entry: &Entry) -> bool {
        let Some(issue) = &entry.issue else { return false };
        let owner =
            self.stand_ins.get(&issue.id).map(|(owner, _)| owner).or(issue.taken_from.as_ref());
        matches!(&entry.fact, Fact::Updated { status: None, assignee: Some(to) } if Some(to) == owner)
    }

    /// Whether this gives the issue to a fallback's stand-in. A sweep can also end a fallback and
    /// then hand its issue to the lead.
    pub fn falls_back(&self, entry: &Entry) -> bool {
        let Fact::Updated { assignee: Some(to), .. } = &entry.fact else { return false };
        let latest = entry.issue_id().and_then(|id| self.on(id).last());
        latest.is_some_and(|(_, it)| it.remedy == "fall-back" && names(&it.label, to))
            && !self.gives_back(entry)
    }

    /// Whether every fix that may have woken this issue is one that a setting began.
    pub fn are_by_setting(&self, issue: &str) -> bool {
        self.restarting(issue).map(|(_, it)| !it.is_asked_for).reduce(|all, it| all && it)
            == Some(true)
    }

    fn follow_stand_ins(&mut self, entry: &Entry) -> Option<()> {
        let issue = entry.issue.as_ref()?;
        match &entry.fact {
            Fact::Updated { assignee: Some(to), .. } if self.falls_back(entry) => {
                self.stand_ins.insert(issue.id.clone(), (issue.agent()?.into(), to.clone()));
            }
            Fact::Changed { change: Change::Assignee(Some(from)), .. } => {
                self.stand_ins.get(&issue.id).filter(|(_, stand_in)| stand_in == from)?;
                self.stand_ins.remove(&issue.id);
            }
            _ => {}
        }
        None
    }

    /// Whether a fix accounts for this write of Kiki's.
    pub fn cover(&self, entry: &Entry) -> bool {
        entry.issue_id().is_some_and(|id| match entry.fact {
            _ if self.gives_back(entry) => true,
            Fact::Commented { .. } | Fact::BlockerAdded { .. } => self.on(id).next().is_some(),
            _ => self.restarting(id).next().is_some(),
        })
    }

    /// Whether a fix accounts for it that nobody has overruled on its issue.
    pub fn drive(&self, entry: &Entry) -> bool {
        let drives = |id| self.restarting(id).any(|(_, it)| !it.must_leave(id));
        self.gives_back(entry) || entry.issue_id().is_some_and(drives)
    }

    pub fn of_fix(&self, number: usize) -> Option<(usize, &Mandate)> {
        self.all.iter().enumerate().find(|(_, it)| it.fix == Some(number))
    }

    pub fn follow(&mut self, entry: &Entry, is_responder: impl Fn(&str) -> bool) {
        self.follow_stand_ins(entry);
        let mut request = |user: &String, is_an_answer, about: &Vec<String>| {
            let request = SlackRequest { user: user.clone(), is_an_answer, about: about.clone() };
            self.requests.extend(is_responder(user).then_some(request));
        };
        match (&entry.fact, entry.issue_id()) {
            (Fact::Reacted { user, kind: UserKind::Member, emoji, about, .. }, _)
                if emoji == "wrench" =>
            {
                request(user, false, about);
            }
            (Fact::ToldTheBot { user, kind: UserKind::Member, about }, _) => {
                request(user, true, about)
            }
            (Fact::Pressed { incident, remedy, issues, text }, _) => {
                let mandate = self.add(entry, incident, remedy, issues);
                (mandate.is_asked_for, mandate.text) = (true, text.clone());
            }
            (Fact::FixBegan(fix), _) => self.begin(entry, fix),
            (Fact::Answered(error), _) => {
                for press in self.all.iter_mut().filter(|it| it.is_open && it.fix.is_none()) {
                    (press.is_open, press.was_refused) = (false, !error.is_null());
                }
            }
            (Fact::FixIs { number, state, .. }, _) => {
                let fixes = self.all.iter_mut().filter(|it| it.fix == Some(*number));
                fixes.for_each(|it| {
                    (it.is_open, it.has_failed) = (state == "working", state == "failed")
                });
            }
            (_, Some(id)) => {
                self.all.iter_mut().filter(|it| it.is_open).for_each(|it| it.see(entry, id));
            }
            _ => {}
        }
    }

    fn begin(&mut self, entry: &Entry, fix: &Fix) {
        let is_its_press = |it: &Mandate| {
            it.fix.is_none() && (&it.incident, &it.remedy) == (&fix.incident, &fix.remedy)
        };
        let pressed = self.all.iter().position(|it| it.is_open && is_its_press(it));
        // The results leave a fix out while its issue is hidden, so it can show long after its press.
        let was_hidden =
            fix.by == PERSON && self.all.iter().any(|it| is_its_press(it) && !it.was_refused);
        let mandate = if let Some(place) = pressed {
            // Kiki diagnoses afresh at a press, and may find that the incident holds more.
            self.all[place].issues.extend(fix.issues.iter().cloned());
            &mut self.all[place]
        } else {
            // A request that fits less well may yet be needed for another fix.
            let fitting = self.requests.iter().enumerate().filter(|(_, it)| it.asks_for(fix));
            let best = fitting.min_by_key(|(_, it)| it.distance_to(fix));
            let request = best.map(|(place, _)| place).map(|it| self.requests.remove(it));
            let mandate = self.add(entry, &fix.incident, &fix.remedy, &fix.issues);
            mandate.is_asked_for = request.is_some() || was_hidden || fix.is_inherited;
            mandate.is_inherited = fix.is_inherited;
            mandate
        };
        mandate.label = fix.label.clone();
        (mandate.fix, mandate.is_for_a_failure) = (Some(fix.number), fix.is_for_a_failure);
    }

    fn add(
        &mut self,
        entry: &Entry,
        incident: &str,
        remedy: &str,
        issues: &[String],
    ) -> &mut Mandate {
        self.all.push(Mandate {
            incident: incident.into(),
            remedy: remedy.into(),
            label: String::new(),
            issues: issues.to_vec(),
            fix: None,
            is_open: true,
            was_refused: false,
            has_failed: false,
            text: None,
            is_asked_for: false,
            is_for_a_failure: false,
            is_inherited: false,
            began_at: entry.wall,
            overruled: Vec::new(),
            other_runs: Vec::new(),
        });
        self.all.last_mut().expect("it was just added")
    }
}
