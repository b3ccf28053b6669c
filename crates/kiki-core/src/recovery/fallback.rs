//! Another model or a stand-in, on which work carries on while its agent's own runs fail.

use std::rc::Rc;

use indexmap::IndexMap;
use kiki_wit::{agents::Agent, types::Run};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::results::Subject;
use crate::{
    names::{find_agent, name},
    settings::{FallbackEntry, Invalid},
    time::Instant,
};

/// A stand-in has work of its own.
const ISSUES_PER_STAND_IN: usize = 3;
const LONGEST_MODEL: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Spare {
    Model(String),
    /// By its id.
    StandIn(String),
}

/// An entry of `reaper.fallbacks` that can be used.
pub struct Entry {
    /// None for every agent.
    agent: Option<String>,
    pub spare: Spare,
}

/// One issue's time on a spare.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Stay {
    /// When Kiki set out to change the issue, or last saw it still unchanged.
    pub since: Option<Instant>,
    /// Paperclip has shown that change.
    pub is_applied: bool,
    /// A run on the spare has started.
    pub has_begun: bool,
    /// From then on the change is to be put back.
    pub end: Option<End>,
    /// When nothing was left to put back.
    pub until: Option<Instant>,
    /// The agent's failure is over, so this says nothing about its next one.
    pub is_past: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum End {
    /// The issue was closed, or went out of sight.
    Closed,
    /// Somebody changed what Kiki had set, so the issue gets no other spare.
    Overruled,
    /// The failure is over, the entry is gone, or Kiki no longer acts.
    Withdrawn,
    Failed {
        why: String,
        /// The spare would fail the agent's other issues too.
        for_all: bool,
    },
}

/// A stay, with what its fix knows about it.
#[derive(Clone, Debug)]
pub struct Fallback {
    pub subject: Subject,
    /// The failing agent.
    pub owner: String,
    pub spare: Spare,
    /// A run on the spare has worked, or has lasted.
    pub is_proven: bool,
    pub stay: Stay,
}

/// What the settings and the fixes say of fallbacks.
#[derive(Default)]
pub struct Fallbacks {
    entries: Vec<Entry>,
    /// Oldest first.
    by_issue: IndexMap<String, Vec<Rc<Fallback>>, FxBuildHasher>,
    by_owner: FxHashMap<String, Vec<Rc<Fallback>>>,
}

impl Fallbacks {
    pub fn new(typed: &[FallbackEntry], agents: &[Agent]) -> Self {
        Self { entries: Entry::all(typed, agents).flatten().collect(), ..Self::default() }
    }

    /// Replaces the stays.
    pub fn set(&mut self, stays: Vec<Fallback>) {
        (self.by_issue, self.by_owner) = Default::default();
        for it in stays {
            self.by_issue.entry(it.subject.issue_id.clone()).or_default().push(Rc::new(it));
        }
        for it in self.by_issue.values().flatten() {
            self.by_owner.entry(it.owner.clone()).or_default().push(it.clone());
        }
    }

    /// In the order of the setting.
    pub fn spares_for(&self, agent: &str) -> impl Iterator<Item = &Spare> {
        self.entries.iter().filter(move |it| it.is_for(agent)).map(|it| &it.spare)
    }

    pub fn of_issue(&self, issue: &str) -> impl Iterator<Item = &Fallback> + Clone {
        self.by_issue.get(issue).into_iter().flatten().map(Rc::as_ref)
    }

    /// Those of the agent's present failure.
    pub fn of_agent(&self, agent: &str) -> impl Iterator<Item = &Fallback> + Clone {
        self.by_owner.get(agent).into_iter().flatten().map(Rc::as_ref).filter(|it| !it.stay.is_past)
    }

    pub fn has_fallen_back(&self, agent: &str) -> bool {
        self.of_agent(agent).next().is_some()
    }

    /// In any failure that is still on record.
    pub fn has_had_a_spare_model(&self, agent: &str) -> bool {
        self.by_owner.get(agent).is_some_and(|stays| stays.iter().any(|it| it.is_a_model()))
    }

    pub fn has_worked(&self, spare: &Spare) -> bool {
        self.by_issue.values().flatten().any(|it| it.spare == *spare && it.is_proven)
    }

    /// A stand-in's issues count until it has given them back.
    pub fn carried(&self) -> impl Iterator<Item = &Fallback> {
        let in_force = self.by_issue.values().flatten().filter(|it| it.stay.is_in_force());
        in_force.map(Rc::as_ref).filter(|it| it.stay.end != Some(End::Closed))
    }

    pub fn room(&self) -> Room {
        let mut room = Room::default();
        self.carried().for_each(|it| room.take(&it.spare));
        room
    }

    pub fn has_a_spare_model(&self, issue: &str) -> bool {
        self.of_issue(issue).any(Fallback::has_the_spare_model)
    }

    pub fn issues_on_a_spare_model(&self) -> usize {
        self.by_issue.values().flatten().filter(|it| it.has_the_spare_model()).count()
    }

    /// Such a run says nothing about its agent's failure.
    pub fn is_on_a_spare_model(&self, run: &Run) -> bool {
        let mut stays = run.issue.iter().flat_map(|issue| self.of_issue(issue));
        stays.any(|it| it.is_a_model() && it.owner == run.agent && it.stay.saw_start(run))
    }
}

/// How many issues each stand-in has. Every fix of a sweep draws on the same.
#[derive(Default)]
pub struct Room(FxHashMap<String, usize>);

impl Room {
    pub fn is_full(&self, spare: &Spare) -> bool {
        spare.stand_in().and_then(|id| self.0.get(id)) >= Some(&ISSUES_PER_STAND_IN)
    }

    pub fn take(&mut self, spare: &Spare) {
        spare.stand_in().into_iter().for_each(|id| *self.0.entry(id.into()).or_default() += 1);
    }
}

impl Spare {
    /// A model's name reaches a command line, so it must not look like an option.
    pub fn model(typed: &str) -> Result<Self, &'static str> {
        let is_a_name = !typed.starts_with('-')
            && typed.len() <= LONGEST_MODEL
            && typed.chars().all(|it| it.is_ascii_alphanumeric() || "-_.:/@[]=+".contains(it));
        let advice = "write the model's id as its provider has it, such as claude-sonnet-4-6";
        is_a_name.then(|| Self::Model(typed.into())).ok_or(advice)
    }

    /// `the model claude-sonnet-4-6`, or the stand-in's name.
    pub fn name(&self, agents: &[Agent]) -> String {
        match self {
            Self::Model(model) => format!("the model {model}"),
            Self::StandIn(id) => {
                agents.iter().find(|it| it.id == *id).map_or("a stand-in".into(), name)
            }
        }
    }

    pub fn stand_in(&self) -> Option<&str> {
        match self {
            Self::Model(_) => None,
            Self::StandIn(id) => Some(id),
        }
    }
}

impl Entry {
    /// Each entry of the setting in its order, or what is wrong with it.
    pub fn all(
        typed: &[FallbackEntry],
        agents: &[Agent],
    ) -> impl Iterator<Item = Result<Self, Invalid>> {
        typed.iter().enumerate().map(move |(place, typed)| {
            Self::read(typed, agents).map_err(|(field, reason)| {
                Invalid::new(&format!("reaper.fallbacks.{place}.{field}"), reason)
            })
        })
    }

    fn read(typed: &FallbackEntry, agents: &[Agent]) -> Result<Self, (&'static str, String)> {
        let id = |field, name| match find_agent(name, agents) {
            Ok(agent) => Ok(agent.id.clone()),
            Err(reason) => Err((field, reason)),
        };
        let agent = match typed.agent_id.as_deref() {
            None => return Err(("agentId", "name an agent, or * for every agent".into())),
            Some("*") => None,
            Some(name) => Some(id("agentId", name)?),
        };
        let spare = match (&typed.model, &typed.stand_in_id) {
            (Some(model), None) => Spare::model(model).map_err(|why| ("model", why.into()))?,
            (None, Some(name)) => Spare::StandIn(id("standInId", name)?),
            (None, None) => return Err(("model", "give a model or a stand-in".into())),
            _ => return Err(("model", "give a model or a stand-in, and not both".into())),
        };
        match agent.is_some() && agent.as_deref() == spare.stand_in() {
            true => Err(("standInId", "an agent cannot be its own stand-in".into())),
            false => Ok(Self { agent, spare }),
        }
    }

    pub fn is_for(&self, agent: &str) -> bool {
        self.agent.as_ref().is_none_or(|id| id == agent) && self.spare.stand_in() != Some(agent)
    }
}

impl Stay {
    pub fn is_unused(&self) -> bool {
        *self == Self::default()
    }

    /// The issue may be as Kiki changed it.
    pub fn is_in_force(&self) -> bool {
        self.since.is_some() && self.until.is_none()
    }

    /// The spare has the work, and is to keep it.
    pub fn goes_on(&self) -> bool {
        self.is_in_force() && self.end.is_none()
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.end, Some(End::Failed { .. }))
    }

    pub fn has_failed_for_all(&self) -> bool {
        matches!(self.end, Some(End::Failed { for_all: true, .. }))
    }

    pub fn saw_start(&self, run: &Run) -> bool {
        let began_at = run.started_at.or(run.ended_at);
        let (Some(since), Some(at)) = (self.since, began_at) else { return false };
        self.is_applied
            && since <= at
            && run.ended_at != Some(since)
            && self.until.is_none_or(|until| at <= until)
    }
}

impl Fallback {
    fn has_the_spare_model(&self) -> bool {
        self.is_a_model() && self.stay.goes_on()
    }

    pub fn is_a_model(&self) -> bool {
        self.spare.stand_in().is_none()
    }
}
