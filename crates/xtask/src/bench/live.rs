//! Figures from the real Paperclip. `paperclip/bench` measures, and this judges.

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::figure::{Figure, Samples};
use crate::e2e::Sandbox;
use crate::process::Run;
use crate::setup::node::Node;

#[derive(Deserialize)]
struct Sweeps {
    small: Listed,
    large: Swept,
}

#[derive(Deserialize)]
struct Swept {
    sweep: Samples,
    megabytes: f64,
}

#[derive(Deserialize)]
struct Listed {
    #[serde(flatten)]
    swept: Swept,
    sdk: Samples,
    rest: Samples,
}

#[derive(Deserialize)]
struct Latencies {
    decision: Samples,
    reaction: Samples,
}

pub fn sweep(sandbox: &Sandbox) -> Result<Vec<Figure>> {
    let Sweeps { small: Listed { swept: small, sdk, rest }, large } = measure(sandbox, "sweep")?;
    let [small_ms, large_ms, sdk, rest] =
        [small.sweep, large.sweep, sdk, rest].map(|times| times.median());
    Ok(vec![
        Figure::new("Paperclip lists 1,000 through its SDK", sdk, "ms"),
        Figure::new("Paperclip lists 1,000 through its REST API", rest, "ms"),
        Figure::new("Kiki sweeps 1,000", small_ms, "ms"),
        Figure::new("  against the faster listing", small_ms / sdk.min(rest), "times").at_most(1.0),
        Figure::new("  the worker's peak memory", small.megabytes, "MB"),
        Figure::new("Kiki sweeps 10,000", large_ms, "ms"),
        Figure::new("  against 1,000", large_ms / small_ms, "times").at_most(12.0),
        Figure::new("  the worker's peak memory", large.megabytes, "MB").under(250.0),
    ])
}

pub fn latency(sandbox: &Sandbox) -> Result<Vec<Figure>> {
    let Latencies { decision, reaction } = measure(sandbox, "latency")?;
    Ok(vec![
        Figure::new("From the start of a sweep, median", decision.median(), "ms"),
        Figure::new("  slowest", decision.most(), "ms").under(1000.0),
        Figure::new("From a reaction over Socket Mode, median", reaction.median(), "ms"),
        Figure::new("  slowest", reaction.most(), "ms").under(2000.0),
    ])
}

fn measure<T: DeserializeOwned>(sandbox: &Sandbox, what: &str) -> Result<T> {
    let printed = sandbox.node(&Node::ensure()?)?.args(["paperclip/bench/main.ts", what]).read()?;
    Ok(serde_json::from_str(&printed)?)
}
