//! Runs `host-sim` on a generated scenario.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::{Run, cargo, command};
use crate::{component, root};

pub struct Simulator {
    program: PathBuf,
    component: PathBuf,
    options: &'static [&'static str],
}

impl Simulator {
    /// In the profile that `cargo xtask sim` runs, since that is the speed which users get.
    pub fn build() -> Result<Self> {
        let mut build = cargo();
        build.args(["build", "--quiet", "--workspace", "--bin", "host-sim"]);
        let messages = build.arg("--message-format=json-render-diagnostics").read()?;
        let program = messages.lines().find_map(|line| {
            serde_json::from_str::<Value>(line).ok()?["executable"].as_str().map(PathBuf::from)
        });
        let program = program.context("cargo built no executable")?;
        Ok(Self { program, component: component::build()?, options: &[] })
    }

    /// Its reports also say what each hook used.
    pub fn listing_hooks(self) -> Self {
        Self { options: &["--stats"], ..self }
    }

    /// The report, and the seconds that the whole command took. The scenario is kept, for profiling.
    pub fn replay(&self, name: &str, scenario: &Value) -> Result<(Value, f64)> {
        let folder = root().join("target/bench");
        fs::create_dir_all(&folder)?;
        let file = folder.join(format!("{name}.toml"));
        fs::write(&file, toml::to_string(scenario)?)?;
        let mut replay = command(&self.program);
        replay.args(["replay", "--json", "--component"]).args([&self.component, &file]);
        replay.args(self.options);
        let start = Instant::now();
        let output = replay.stderr(Stdio::inherit()).output()?;
        let seconds = start.elapsed().as_secs_f64();
        let printed = serde_json::from_slice::<Value>(&output.stdout);
        let report =
            printed.with_context(|| format!("{name} gave no report"))?["replays"][0].take();
        ensure!(output.status.success(), "{name} failed: {}", report["failures"][0]);
        Ok((report, seconds))
    }
}
