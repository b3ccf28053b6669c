use std::path::PathBuf;

use anyhow::{Context, Result};
use host_sim::record::{Paperclip, Recording, record};
use host_sim::report::counted;
use host_sim::scenario::{BadInput, ScenarioFile};
use host_sim::time::{SECOND, Span};
use indicatif::ProgressBar;

use super::print;

#[derive(clap::Args)]
#[command(
    after_help = "A server that needs a login takes a board member's key from PAPERCLIP_API_KEY."
)]
pub struct Record {
    /// Paperclip's address
    #[arg(long)]
    url: String,
    /// The company's id
    #[arg(long, value_name = "ID")]
    company: String,
    /// How far back to go
    #[arg(long, value_name = "DURATION", default_value = "7d")]
    since: Span,
    /// Where to write the recording
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Send the key over plain HTTP to another machine: nobody else can listen on the way
    #[arg(long)]
    trust_network: bool,
}

impl Record {
    pub fn run(self) -> Result<bool> {
        let name = self.output.display().to_string();
        let token = std::env::var("PAPERCLIP_API_KEY").ok().filter(|token| !token.is_empty());
        let paperclip = Paperclip::at(&self.url, token, self.trust_network)?;
        let bar = ProgressBar::no_length();
        let recorded = record(&paperclip, self.company.trim(), self.since, |issues| {
            bar.set_length(issues as u64);
            bar.inc(1);
        });
        bar.finish_and_clear();
        let Recording { json_lines, issues, steps, length, gaps } = recorded?;
        ScenarioFile::parse(&name, &json_lines).map_err(|BadInput(cause)| {
            anyhow::anyhow!("it could not be replayed, so it was not written: {cause}")
        })?;
        std::fs::write(&self.output, json_lines)
            .with_context(|| format!("could not write {name}"))?;
        for gap in gaps {
            eprintln!("warning: {gap}");
        }
        let (issues, steps) = (counted(issues, "issue"), counted(steps, "step"));
        let length = Span(length.0 / SECOND * SECOND);
        print(&format!(
            "Recorded {issues} and {steps} over {length}. Next: host-sim replay {name}\n"
        ))?;
        Ok(true)
    }
}
