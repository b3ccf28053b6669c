//! What a sweep, the status and the board's routes all start from.

use kiki_core::{
    reaper::{Exemptions, Ledger, Scene},
    settings::Reaper,
    time::Instant,
};
use kiki_wit::{
    agents::Agent,
    tracker::{self, Issue},
};

use crate::{Failure, Session, failure::Attempt, store::Stored};

pub struct Survey<'a> {
    now: Instant,
    settings: &'a Reaper,
    agents: &'a [Agent],
    pub exemptions: Stored<Exemptions>,
}

impl<'a> Survey<'a> {
    pub fn open(session: &'a Session) -> Result<Self, Failure> {
        let settings = session.settings.reaper.as_ref()?;
        let exemptions = Stored::load()?;
        Ok(Self { now: session.now, settings, agents: session.agents()?, exemptions })
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene::new(self.now, self.settings, self.agents, &self.exemptions)
    }

    pub fn ledger(&self) -> Result<Stored<Ledger>, Failure> {
        Stored::load_from(Ledger::key(self.settings.mode))
    }

    pub fn open_issues(&self) -> Result<Vec<Issue>, Failure> {
        tracker::open_issues(self.runs_since()).could_not("list the open issues")
    }

    /// These issues as they are at this moment.
    pub fn issues(&self, ids: &[String]) -> Result<Vec<Issue>, Failure> {
        tracker::issues(ids, self.runs_since()).could_not("read an issue")
    }

    pub fn issue(&self, id: &str) -> Result<Option<Issue>, Failure> {
        Ok(self.issues(&[id.to_owned()])?.pop())
    }

    fn runs_since(&self) -> Instant {
        self.now - self.settings.loop_window.0
    }
}
