//! A file per subcommand. Each `run` tells whether everything held.

mod explore;
mod record;
mod replay;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use host_sim::component::{self, Component};

pub use self::{explore::Explore, record::Record, replay::Replay};

#[derive(clap::Args)]
struct ComponentPath {
    /// Kiki's component [default: the one last built or packaged in this checkout]
    #[arg(long, value_name = "WASM", env = "KIKI_COMPONENT")]
    component: Option<PathBuf>,
}

impl ComponentPath {
    fn load(&self) -> Result<Component> {
        Component::load(&self.component.clone().map_or_else(component::locate, Ok)?)
    }
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
