use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use host_sim::component::DEFAULT_FUEL;
use host_sim::replay::{Options, replay};
use host_sim::report::{Report, counted, html_page, stats_table};
use host_sim::scenario::{BadInput, ScenarioFile, unknown_setting};
use serde_json::{Map, Value, json};

use super::{ComponentPath, print};

#[derive(clap::Args)]
pub struct Replay {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    component: ComponentPath,
    /// Hold a setting at this value throughout, such as reaper.stallAfter=1h
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = setting)]
    settings: Vec<(String, Value)>,
    /// Print one JSON document, with every text whole
    #[arg(long)]
    json: bool,
    /// Show fuel, host calls and memory beside their limits
    #[arg(long)]
    stats: bool,
    /// Also draw the timelines on a self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The most instructions that one hook may run
    #[arg(long, value_name = "N", default_value_t = DEFAULT_FUEL)]
    fuel: u64,
    /// Cut no text and fold no repeat
    #[arg(long)]
    full: bool,
}

impl Replay {
    pub fn run(self) -> Result<bool> {
        let files = self.files.iter().map(|path| ScenarioFile::read(path));
        let files = files.collect::<Result<Vec<_>, _>>()?;
        let mut component = self.component.load()?;
        component.fuel = self.fuel;
        let settings = self.settings.iter().cloned().collect();
        let options = Options { settings, lists_hooks: self.stats && self.json };
        if let Some(error) = options.invalid_setting(&component) {
            return Err(BadInput(format!("--set {error}")).into());
        }

        let mut results = Vec::new();
        for file in &files {
            let started = Instant::now();
            let replayed = replay(&component, file, &options);
            let took = started.elapsed();
            if !self.json {
                let gap = if results.is_empty() { "" } else { "\n" };
                print(&format!("{gap}{}", Report { file, replayed: &replayed }.text(self.full)))?;
            }
            if self.stats && !self.json {
                print(&format!(
                    "\n{}",
                    stats_table(&replayed.stats, self.fuel, file.scenario.until, took)
                ))?;
            }
            results.push((file, replayed, took));
        }

        if let Some(path) = &self.html {
            let reports = results.iter().map(|(file, replayed, _)| Report { file, replayed });
            std::fs::write(path, html_page(&reports.collect::<Vec<_>>()))
                .with_context(|| format!("could not write {}", path.display()))?;
        }
        let failed = results.iter().filter(|(_, replayed, _)| !replayed.passed());
        let failed: Vec<&str> = failed.map(|(file, ..)| file.name.as_str()).collect();
        if self.json {
            let replays = results.iter().map(|(file, replayed, took)| {
                let mut document = Report { file, replayed }.json();
                if self.stats {
                    document["stats"]["seconds"] = took.as_secs_f64().into();
                }
                document
            });
            let document =
                json!({ "ok": failed.is_empty(), "replays": replays.collect::<Value>() });
            print(&format!("{document:#}\n"))?;
        } else if files.len() > 1 {
            print(&format!("\n{}, {} failed\n", counted(files.len(), "file"), failed.len()))?;
            failed.iter().try_for_each(|name| print(&format!("  {name}\n")))?;
        }
        // The last line says so, whatever was printed after the timelines.
        let invalid = results.iter().filter(|(_, replayed, _)| replayed.invalid_settings.is_some());
        let invalid: Vec<&str> = invalid.map(|(file, ..)| file.name.as_str()).collect();
        if !self.json && !invalid.is_empty() && (self.stats || files.len() > 1) {
            print(&format!("INVALID SETTINGS in {}\n", invalid.join(", ")))?;
        }
        Ok(failed.is_empty())
    }
}

/// A value is JSON if it can be, else text, so `3`, `true`, `["U1"]` and `1h` all work.
fn setting(text: &str) -> Result<(String, Value), String> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    let (key, value) = (key.trim().to_string(), value.trim());
    let value = serde_json::from_str(value).unwrap_or_else(|_| Value::from(value));
    match unknown_setting(&Map::from_iter([(key.clone(), value.clone())])) {
        Some(key) => Err(format!("unknown setting `{key}`")),
        None => Ok((key, value)),
    }
}
