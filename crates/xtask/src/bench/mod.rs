//! The measured figures, each beside its target. `docs/performance.md` gives the methods.

mod bad_day;
mod export;
mod figure;
mod growth;
mod live;
mod scenarios;
mod simulated;
mod simulator;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use self::figure::Figure;
use crate::component;
use crate::e2e::Sandbox;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    sandbox: Sandbox,
    /// Play only this side of `bad-day`. Can be repeated
    #[arg(long = "side", value_name = "SIDE")]
    sides: Vec<bad_day::Side>,
    /// The benchmarks to run [default: all]
    #[arg(value_name = "BENCHMARK")]
    only: Vec<Benchmark>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Benchmark {
    /// The component's size
    Size,
    /// The instructions and host calls of a quiet sweep
    Fuel,
    /// A chain and a cycle of 10,000 blockers
    Blockers,
    /// The instructions and host calls of each route and job, at a usual size and ten times that
    Growth,
    /// The speed of replaying a week
    Replay,
    /// Sweeps, reads and memory with up to 10,000 stalls in the real Paperclip
    Sweep,
    /// One bad night in the real Paperclip: alone, with a script, and with Kiki
    BadDay,
    /// The time to a queued run in the real Paperclip
    Latency,
    /// The Guidance tab with 5,000 candidates and 50,000 comments in the real Paperclip
    Guidance,
    /// The first paint of each view, at a usual size and ten times that, in the real Paperclip
    Paint,
    /// The collector on a million messages
    Export,
}

/// Runs the benchmarks to the last, and then fails if one broke or missed a target.
pub fn run(options: &Options) -> Result<()> {
    let only = &options.only;
    let chosen = if only.is_empty() { Benchmark::value_variants() } else { only };
    let mut failed = Vec::new();
    for benchmark in chosen {
        let value = benchmark.to_possible_value().expect("no benchmark is hidden");
        println!("\n{}: {}", value.get_name(), value.get_help().unwrap_or_default());
        if let Err(error) = benchmark.run(options) {
            println!("  FAILED: {error:#}");
            failed.push(value.get_name().to_owned());
        }
    }
    ensure!(failed.is_empty(), "these benchmarks failed: {}", failed.join(", "));
    Ok(())
}

impl Benchmark {
    fn run(self, Options { sandbox, sides, .. }: &Options) -> Result<()> {
        let figures = match self {
            Self::Size => size()?,
            Self::Fuel => simulated::fuel()?,
            Self::Blockers => simulated::blockers()?,
            Self::Growth => growth::run()?,
            Self::Replay => simulated::replay()?,
            Self::Sweep => live::sweep(sandbox)?,
            Self::BadDay => bad_day::run(sandbox, sides)?,
            Self::Latency => live::latency(sandbox)?,
            Self::Guidance => live::guidance(sandbox)?,
            Self::Paint => live::paint(sandbox)?,
            Self::Export => return export::run(),
        };
        figures.iter().for_each(|figure| println!("  {figure}"));
        ensure!(figures.iter().all(Figure::holds), "a target is missed");
        Ok(())
    }
}

fn size() -> Result<Vec<Figure>> {
    let bytes = component::build()?.metadata()?.len();
    Ok(vec![Figure::new("kiki.wasm", bytes as f64 / 1e6, "MB")])
}
