//! The collector on a million-message export, beside Python merely parsing the same files.

mod generate;
mod prose;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::process::{Run, cargo, command};
use generate::Shape;

const MESSAGES: u64 = 1_000_000;
const ROUNDS: usize = 3;
const MAX_RATIO: f64 = 2.0;
const MAX_MEGABYTES: f64 = 150.0;

const PYTHON_PARSE: &str = "
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob('*.json'):
    json.loads(path.read_bytes())
";

/// Prints the figures, and fails if one misses its target.
pub fn run() -> Result<()> {
    let collector = build()?;
    let python = command("python3").arg("--version").read();
    let python = python.context("this benchmark compares with Python 3, which must be on PATH")?;
    println!(
        "Collector: {MESSAGES} messages, median of {ROUNDS} alternating runs, against {python}"
    );
    let mut held = true;
    for shape in [Shape::Full, Shape::Bare] {
        held &= compare(&collector, shape)?;
    }
    ensure!(held, "the collector took over {MAX_RATIO} times Python's time, or {MAX_MEGABYTES} MB");
    Ok(())
}

fn build() -> Result<PathBuf> {
    // Alone, so that a release build of wasmtime is not waited for.
    let mut build = cargo();
    build.args(["build", "--release", "--package", "kiki-collector"]);
    let messages = build.arg("--message-format=json-render-diagnostics").read()?;
    let executable = messages.lines().find_map(|line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["executable"].as_str().map(PathBuf::from)
    });
    executable.context("cargo built no executable")
}

fn compare(collector: &Path, shape: Shape) -> Result<bool> {
    let scratch = tempfile::tempdir()?;
    let (export, output) = (scratch.path().join("export"), scratch.path().join("output"));
    let written = generate::write(&export, MESSAGES, shape)?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        theirs.push(measure(command("python3").args(["-c", PYTHON_PARSE]).arg(&export), &output)?);
        let mut collect = command(collector);
        collect.arg("export").arg(&export).args(["--json", "--time-zone", "Europe/Paris"]);
        ours.push(measure(&mut collect, &output)?);
        // A fast wrong answer is no result.
        let report: serde_json::Value = serde_json::from_slice(&std::fs::read(&output)?)?;
        let counts = &report["counts"];
        let right = counts["messages"] == MESSAGES && counts["human"] == written.human;
        ensure!(right, "the collector counted {counts}, but {} are human", written.human);
    }
    let (ours, theirs) = (Cost::typical(&ours), Cost::typical(&theirs));
    let (wall, cpu) = (ours.wall / theirs.wall, ours.cpu / theirs.cpu);
    println!("  {shape}: {} files, {} MB", written.files, written.bytes / 1_000_000);
    for (who, cost) in [("collector", &ours), ("Python", &theirs)] {
        println!("    {who:<9} {:6.2} s wall {:6.2} s CPU", cost.wall, cost.cpu);
    }
    println!("    ratio     {wall:6.2}   wall {cpu:6.2}   CPU");
    // Linux starts a child's peak at its parent's, which earlier benchmarks may have raised.
    println!("    the collector's peak memory is at most {:.0} MB", ours.megabytes);
    Ok(wall <= MAX_RATIO && ours.megabytes < MAX_MEGABYTES)
}

struct Cost {
    wall: f64,
    cpu: f64,
    megabytes: f64,
}

impl Cost {
    /// The median times and the worst memory.
    fn typical(runs: &[Self]) -> Self {
        let ranked = |figure: fn(&Self) -> f64, rank: usize| {
            let mut figures: Vec<_> = runs.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[rank]
        };
        Self {
            wall: ranked(|run| run.wall, runs.len() / 2),
            cpu: ranked(|run| run.cpu, runs.len() / 2),
            megabytes: ranked(|run| run.megabytes, runs.len() - 1),
        }
    }
}

fn measure(command: &mut Command, output: &Path) -> Result<Cost> {
    command.stdout(File::create(output)?);
    let start = Instant::now();
    let ended = command.spawn()?.wait4()?;
    let wall = start.elapsed().as_secs_f64();
    ensure!(ended.status.success(), "{:?} failed ({})", command.get_program(), ended.status);
    let cpu = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    Ok(Cost { wall, cpu, megabytes: ended.rusage.maxrss as f64 / 1e6 })
}
