//! What one hook runs with.

use std::cell::OnceCell;

use kiki_core::{settings::Settings, time::Instant};
use kiki_wit::{
    agents::{self, Agent},
    context,
};

use crate::failure::{CouldNot, Failure};

pub struct Session {
    /// When the hook began.
    pub now: Instant,
    pub settings: Settings,
    /// Paperclip runs no job for a company until its settings have been saved once.
    pub settings_saved: bool,
    agents: OnceCell<Result<Vec<Agent>, Failure>>,
}

impl Session {
    pub fn open() -> Result<Self, Failure> {
        let saved = context::settings().could_not("read its settings")?;
        let settings = Settings::parse(saved.as_deref().unwrap_or("{}"));
        Ok(Self {
            now: context::now(),
            settings: settings.map_err(|invalid| Failure::from(&invalid))?,
            settings_saved: saved.is_some(),
            agents: OnceCell::new(),
        })
    }

    /// The company's agents, read at most once in a hook.
    pub fn agents(&self) -> Result<&[Agent], Failure> {
        let agents = self.agents.get_or_init(|| agents::all().could_not("list the agents"));
        agents.as_deref().map_err(Failure::clone)
    }
}
