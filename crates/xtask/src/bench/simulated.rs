//! Figures from `host-sim`. Fuel is wasmtime's count of instructions, the same on every machine.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::figure::{Figure, Samples};
use super::scenarios::{self, Blockers, Past, SETTLED};
use super::simulator::Simulator;

const MEASURED_SWEEPS: u32 = 30;
const REPLAYS: usize = 3;
const SECONDS_IN_A_WEEK: f64 = 7.0 * 86_400.0;

pub fn fuel() -> Result<Vec<Figure>> {
    let simulator = Simulator::build()?;
    let mut figures = Vec::new();
    let (mut few, mut many) = (0.0, 0.0);
    for (name, past, what) in [
        ("healthy", Past::Healthy, "Per open issue of 1,000, all healthy"),
        ("was-due", Past::WasDue, "  all once due, their histories read"),
        ("waiting", Past::Waiting, "  all waiting for an approval"),
    ] {
        let (fuel, calls) = quiet_sweep(&simulator, name, 1_000, past)?;
        figures.push(Figure::new(what, fuel / 1_000.0, "fuel"));
        many = calls.max(many);
        few = quiet_sweep(&simulator, &format!("{name}-small"), 10, past)?.1.max(few);
    }
    figures.push(Figure::new("Host calls, with 10 open issues", few, "calls"));
    figures.push(Figure::new("  with 1,000", many, "calls").at_most(few.ceil()));
    Ok(figures)
}

pub fn blockers() -> Result<Vec<Figure>> {
    let simulator = Simulator::build()?;
    let mut figures = Vec::new();
    for (name, shape) in [("chain", Blockers::Chain), ("cycle", Blockers::Cycle)] {
        let dearest_sweep = |size: usize| {
            let scenario = scenarios::blocked(size, shape);
            let (report, _) = simulator.replay(&format!("{name}-{size}"), &scenario)?;
            let held = report["status"]["incidents"][0]["issueIds"].as_array().map(Vec::len);
            ensure!(held == Some(size), "the {name} of {size} was not traced to one root");
            number(&report, "/stats/hooks/heartbeat/mostFuel")
        };
        let (small, large) = (dearest_sweep(1_000)?, dearest_sweep(10_000)?);
        figures.push(Figure::new(format!("Per issue of a {name} of 1,000"), small / 1e3, "fuel"));
        figures.push(Figure::new("  the sweep of 10,000", large / small, "times").at_most(12.0));
    }
    Ok(figures)
}

pub fn replay() -> Result<Vec<Figure>> {
    let simulator = Simulator::build()?;
    let mut figures = Vec::new();
    for stalled in [0, 10] {
        let (week, mut seconds) = (scenarios::week(stalled), Samples::default());
        for _ in 0..REPLAYS {
            let (report, took) = simulator.replay(&format!("week-{stalled}"), &week)?;
            let watched = number(&report, "/status/watched")?;
            let sweeps = number(&report, "/stats/hooks/heartbeat/count")?;
            ensure!(watched == 100.0 && sweeps > 10_000.0, "{sweeps} sweeps of {watched} issues");
            seconds.0.push(took);
        }
        let (seconds, what) = (seconds.median(), format!("100 open issues, {stalled} stalled"));
        let speed = Figure::new("  against real time", SECONDS_IN_A_WEEK / seconds, "times");
        figures.extend([Figure::new(what, seconds, "s"), speed]);
    }
    Ok(figures)
}

/// The mean fuel and host calls of a sweep once a backlog has settled: what a longer replay adds.
fn quiet_sweep(simulator: &Simulator, name: &str, size: usize, past: Past) -> Result<(f64, f64)> {
    let until = |minutes| simulator.replay(name, &scenarios::backlog(size, past, minutes));
    let ((before, _), (after, _)) = (until(SETTLED)?, until(SETTLED + MEASURED_SWEEPS)?);
    let per_sweep = |pointer: &str| -> Result<f64> {
        Ok((number(&after, pointer)? - number(&before, pointer)?) / f64::from(MEASURED_SWEEPS))
    };
    let swept = per_sweep("/stats/issuesSweptQuietly")?;
    ensure!(swept == size as f64, "the sweeps of the {name} backlog were not all quiet");
    let tally = |total: &str| per_sweep(&format!("/stats/quietSweeps/{total}"));
    Ok((tally("totalFuel")?, tally("totalCalls")?))
}

fn number(report: &Value, pointer: &str) -> Result<f64> {
    let number = report.pointer(pointer).and_then(Value::as_f64);
    number.with_context(|| format!("host-sim's report has no {pointer}"))
}
