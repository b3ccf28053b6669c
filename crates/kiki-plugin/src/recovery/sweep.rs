//! One sweep: look, save, visit what is due, then tell people what is left.

use std::{borrow::Cow, collections::BTreeMap};

use kiki_core::{
    incidents::group,
    outcomes::News,
    reaper::{
        Ledger, Ration, Scene, diagnose,
        plan::{self, Step, Visit},
    },
    settings::Mode,
};
use kiki_wit::tracker::{self, Issue, Party};

use super::Survey;
use crate::{Failure, Session, failure::Attempt, incidents, store::Stored};

/// Visits that may turn out to need nothing before a sweep leaves the rest for the next.
const IDLE_VISITS: usize = 25;

pub(super) struct Sweep<'a> {
    pub session: &'a Session,
    pub survey: &'a Survey<'a>,
    pub scene: &'a Scene<'a>,
    pub issues: &'a [Issue],
    pub ledger: Stored<Ledger>,
    pub news: &'a mut News,
    /// Failures that spoil one issue or one notice, and not the sweep.
    pub setbacks: Vec<Failure>,
    /// Each issue that this sweep gave to a lead, and that lead.
    pub handed_over: Vec<(String, String)>,
    /// The issues whose history this sweep asked for, and whether it came.
    read: BTreeMap<&'a str, bool>,
    /// How much of each ration was used before this sweep.
    used: [usize; 3],
}

/// An error means that the ledger or the issues could not be had. Otherwise, the setbacks.
pub(super) fn run(session: &Session, news: &mut News) -> Result<Vec<Failure>, Failure> {
    let survey = &Survey::open(session)?;
    let (scene, mut ledger, issues) = (&survey.scene(), survey.ledger()?, survey.open_issues()?);
    let departed = ledger.observe(scene, &issues);
    let used = rations(&ledger).map(Ration::used);
    let (setbacks, handed_over, read) = Default::default();
    let mut sweep = Sweep {
        session,
        survey,
        scene,
        issues: &issues,
        ledger,
        news,
        setbacks,
        handed_over,
        read,
        used,
    };

    // Counted only once saved, or the next sweep would count it all again.
    let mut outcomes = News::new(scene.now, scene.settings.mode == Mode::Observe);
    for issue in plan::to_read(scene, &sweep.ledger, &issues) {
        sweep.read_history(issue);
    }
    let awaited = sweep.ledger.awaited(&departed);
    match if awaited.is_empty() { Ok(Vec::new()) } else { survey.issues(&awaited) } {
        Ok(fates) => sweep.ledger.close(&departed, &fates, &mut outcomes),
        Err(failure) => {
            sweep.setbacks.push(failure);
            sweep.ledger.issues.extend(departed);
        }
    }
    sweep.settle_wakes(&mut outcomes);
    let mut findings = diagnose(scene, &sweep.ledger, &issues);
    sweep.ledger.record(scene.now, &issues, &findings, &mut outcomes);
    sweep.ledger.save()?;
    *sweep.news = outcomes;

    let visits = plan::visits(scene, &sweep.ledger, &issues, &findings);
    let visited = sweep.visit_all(&visits)?;
    let issues = sweep.issues_afterwards();
    if visited {
        findings = diagnose(scene, &sweep.ledger, &issues);
        sweep.ledger.record(scene.now, &issues, &findings, sweep.news);
    }
    let reports = group(scene, &findings);
    let told = incidents::tell(session, scene, &findings, &reports, sweep.news);
    if told.is_ok() && scene.settings.mode == Mode::Act {
        let held = reports.iter().flat_map(|report| &report.held);
        held.for_each(|finding| sweep.ledger.mark_helped(&finding.issue.id));
    }
    sweep.setbacks.extend(told.err());
    if visited || !reports.is_empty() {
        sweep.ledger.save()?;
    }
    Ok(sweep.setbacks)
}

fn rations(ledger: &Ledger) -> [&Ration; 3] {
    [&ledger.wakes, &ledger.escalations, &ledger.warnings]
}

impl<'a> Sweep<'a> {
    /// Asks at most once in a sweep, and returns whether the history came.
    fn read_history(&mut self, issue: &'a Issue) -> bool {
        *self.read.entry(&issue.id).or_insert_with(|| {
            let action = format!("read the history of {}", issue.identifier);
            let history = tracker::read_history(&issue.id).could_not(&action);
            let taken = history.map(|history| self.ledger.read(self.scene, issue, &history));
            taken.map_err(|failure| self.setbacks.push(failure)).is_ok()
        })
    }

    /// An issue that has just found a lead is no incident of its old assignee.
    fn issues_afterwards(&self) -> Cow<'a, [Issue]> {
        let mut issues = Cow::Borrowed(self.issues);
        for (id, lead) in &self.handed_over {
            let moved = issues.to_mut().iter_mut().filter(|issue| issue.id == *id);
            moved.for_each(|issue| issue.assignee = Some(Party::Agent(lead.clone())));
        }
        issues
    }

    fn settle_wakes(&mut self, outcomes: &mut News) {
        let ids = self.ledger.review_wakes(self.scene);
        let runs = if ids.is_empty() { Ok(Vec::new()) } else { tracker::runs(&ids) };
        match runs.could_not("read the runs that it started") {
            Ok(runs) => self.ledger.settle_wakes(self.scene, &runs, &mut outcomes.totals),
            Err(failure) => self.setbacks.push(failure),
        }
    }

    /// Whether one more wake, escalation and warning fits this sweep and this hour.
    pub fn room(&self) -> [bool; 3] {
        let settings = self.scene.settings;
        let rations = rations(&self.ledger);
        [0, 1, 2].map(|kind| {
            let this_sweep = rations[kind].used() - self.used[kind];
            this_sweep < settings.wakes_per_sweep as usize
                && rations[kind].left(settings.wakes_per_hour) > 0
        })
    }

    /// Returns whether any issue was visited.
    fn visit_all(&mut self, visits: &[Visit<'a, '_>]) -> Result<bool, Failure> {
        let (mut visited, mut idle) = (false, 0);
        for visit in visits {
            if !(self.has_room_for(visit.step) || (visit.warn && self.room()[2])) {
                continue;
            }
            visited = true;
            let spent = rations(&self.ledger).map(Ration::used);
            if self.is_as_listed(visit.issue) {
                self.visit(visit)?;
            }
            idle += usize::from(spent == rations(&self.ledger).map(Ration::used));
            if idle == IDLE_VISITS {
                break;
            }
        }
        Ok(visited)
    }

    fn has_room_for(&self, step: Option<Step>) -> bool {
        let [wake, escalation, _] = self.room();
        step.is_some_and(|step| if step == Step::Escalate { escalation } else { wake })
    }

    /// Reads the issue again just before Kiki acts on it.
    fn is_as_listed(&mut self, issue: &'a Issue) -> bool {
        if !self.read_history(issue) {
            return false;
        }
        let fresh = self.survey.issue(&issue.id).map_err(|failure| self.setbacks.push(failure));
        fresh.ok().flatten().is_some_and(|fresh| !plan::has_changed(issue, &fresh))
    }

    fn visit(&mut self, visit: &Visit<'a, '_>) -> Result<(), Failure> {
        let (step, warn) = plan::confirm(self.scene, &self.ledger, visit);
        let step = step.filter(|(step, _)| self.has_room_for(Some(*step)));
        // An escalation may end the stage. A reminder should be the last thing that its agent reads.
        if warn && self.room()[2] && !matches!(step, Some((Step::Escalate, _))) {
            self.warn(visit.issue, visit.finding)?;
        }
        match step {
            Some((Step::Remind, finding)) => self.remind(&finding),
            Some((Step::Escalate, finding)) => self.escalate(&finding),
            Some((Step::Probe, finding)) => self.probe(&finding),
            None => Ok(()),
        }
    }
}
