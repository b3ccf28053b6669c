//! Figures from the real Paperclip. `paperclip/bench` measures, and this judges.

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::figure::{Figure, Samples};
use crate::e2e::Sandbox;
use crate::process::Run;
use crate::setup::{chromium, node::Node};

const MOST_MEGABYTES: f64 = 350.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sweeps {
    small: Listed,
    large: Swept,
    few_reads: Vec<Read>,
    many_reads: Vec<Read>,
    sweeps_to_remind: f64,
    megabytes: f64,
    fleet: Fleet,
}

#[derive(Deserialize)]
struct Swept {
    sweep: Samples,
}

#[derive(Deserialize)]
struct Listed {
    sweep: Samples,
    sdk: Samples,
    rest: Samples,
}

#[derive(Deserialize)]
struct Read {
    path: String,
    ms: Samples,
    bytes: f64,
}

#[derive(Deserialize)]
struct Fleet {
    delays: Samples,
    megabytes: f64,
}

#[derive(Deserialize)]
struct Latencies {
    decision: Samples,
    reaction: Samples,
}

pub fn sweep(sandbox: &Sandbox) -> Result<Vec<Figure>> {
    let measured: Sweeps = measure(sandbox, &["sweep"])?;
    let Sweeps { small, fleet, .. } = &measured;
    let [small_ms, large_ms, sdk, rest] =
        [&small.sweep, &measured.large.sweep, &small.sdk, &small.rest].map(Samples::median);
    let mut figures = vec![
        Figure::new("Paperclip lists 1,000 through its SDK", sdk, "ms"),
        Figure::new("Paperclip lists 1,000 through its REST API", rest, "ms"),
        Figure::new("Kiki sweeps 1,000 stalls", small_ms, "ms"),
        Figure::new("  against the faster listing", small_ms / sdk.min(rest), "times").at_most(1.5),
        Figure::new("Kiki sweeps 10,000 stalls", large_ms, "ms"),
        Figure::new("  against 1,000", large_ms / small_ms, "times").at_most(12.0),
    ];
    figures.extend(reads(("100", &measured.few_reads), ("10,000", &measured.many_reads)));
    figures.extend([
        Figure::new("A new stall's reminder behind 10,000", measured.sweeps_to_remind, "sweeps")
            .at_most(2.0),
        Figure::new("The worker's peak memory at 10,000", measured.megabytes, "MB")
            .at_most(MOST_MEGABYTES),
        Figure::new("  with 20 companies whose Slack hangs", fleet.megabytes, "MB")
            .at_most(MOST_MEGABYTES),
        Figure::new("The longest delay of a small company's sweep", fleet.delays.most() / 1e3, "s")
            .at_most(60.0),
    ]);
    Ok(figures)
}

pub fn guidance(sandbox: &Sandbox) -> Result<Vec<Figure>> {
    #[derive(Deserialize)]
    struct Tab {
        reads: Vec<Read>,
        approval: f64,
    }
    #[derive(Deserialize)]
    struct Tabs {
        few: Tab,
        many: Tab,
    }
    let Tabs { few, many } = measure(sandbox, &["guidance"])?;
    let mut figures = reads(("5,000", &few.reads), ("50,000", &many.reads));
    figures.push(Figure::new("An approval among 5,000 candidates", many.approval, "ms"));
    Ok(figures)
}

pub fn paint(sandbox: &Sandbox) -> Result<Vec<Figure>> {
    #[derive(Deserialize)]
    struct Paints {
        few: Vec<(String, Samples)>,
        many: Vec<(String, Samples)>,
    }
    chromium::ensure()?;
    let Paints { few, many } = measure(sandbox, &["paint"])?;
    let figures = few.iter().zip(&many).flat_map(|((path, few), (_, many))| {
        [
            Figure::new(format!("{path} at a usual size"), few.median(), "ms"),
            Figure::new("  at ten times that", many.median(), "ms"),
            Figure::new("  growth", many.median() / few.median(), "times").at_most(3.0),
        ]
    });
    Ok(figures.collect())
}

/// The same GETs in a small company and in a large one, each with its size.
fn reads((small, few): (&str, &[Read]), (large, many): (&str, &[Read])) -> Vec<Figure> {
    let figures = few.iter().zip(many).flat_map(|(few, many)| {
        let ms = many.ms.median();
        [
            Figure::new(format!("GET {} at {large}", many.path), ms, "ms"),
            Figure::new(format!("  against {small}"), ms / few.ms.median(), "times").at_most(3.0),
            Figure::new("  its answer", many.bytes.max(few.bytes) / 1e3, "KB").under(100.0),
        ]
    });
    figures.collect()
}

pub fn latency(sandbox: &Sandbox) -> Result<Vec<Figure>> {
    let Latencies { decision, reaction } = measure(sandbox, &["latency"])?;
    Ok(vec![
        Figure::new("From the start of a sweep, median", decision.median(), "ms"),
        Figure::new("  slowest", decision.most(), "ms").under(1000.0),
        Figure::new("From a reaction over Socket Mode, median", reaction.median(), "ms"),
        Figure::new("  slowest", reaction.most(), "ms").under(2000.0),
    ])
}

pub fn measure<T: DeserializeOwned>(sandbox: &Sandbox, what: &[&str]) -> Result<T> {
    let printed =
        sandbox.node(&Node::ensure()?)?.arg("paperclip/bench/main.ts").args(what).read()?;
    Ok(serde_json::from_str(&printed)?)
}
