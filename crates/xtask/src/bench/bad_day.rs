//! One bad night on three sides. `paperclip/bench/bad-day` plays it, and this prints and judges.

use anyhow::Result;
use clap::ValueEnum;
use serde::Deserialize;

use super::figure::{Figure, Samples};
use super::live::measure;
use crate::e2e::Sandbox;

#[derive(Clone, Copy, PartialEq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Paperclip alone
    Alone,
    /// Paperclip with a script that wakes idle and parked issues
    Script,
    /// Kiki with its automatic fixes on
    Kiki,
}

#[derive(Deserialize)]
struct Night {
    side: Side,
    troubles: Vec<Trouble>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trouble {
    name: String,
    issues: f64,
    finished: f64,
    actions: f64,
    wasted_runs: f64,
    /// One for each issue that was finished in the night.
    seconds_to_work: Samples,
    /// Even after the operator's morning.
    left_open: f64,
}

pub fn run(sandbox: &Sandbox, only: &[Side]) -> Result<Vec<Figure>> {
    let sides = if only.is_empty() { Side::value_variants() } else { only };
    // One after the other, each in a Paperclip of its own, so that no side slows the next.
    let play = |side: &Side| measure(sandbox, &["bad-day", side.name()]).inspect(Night::print);
    let nights = sides.iter().map(play).collect::<Result<Vec<_>>>()?;
    Ok(judge(&nights))
}

/// A target that compares two sides is judged only if both were played.
fn judge(nights: &[Night]) -> Vec<Figure> {
    let total_of = |side| nights.iter().find(|night| night.side == side).map(Night::total);
    // Otherwise the count of a person's actions would be too low.
    let left_open = nights.iter().map(|night| night.total().left_open).sum();
    let mut figures =
        vec![Figure::new("Left open by the operator", left_open, "issues").at_most(0.0)];
    let Some(kiki) = total_of(Side::Kiki) else { return figures };
    figures
        .push(Figure::new("Kiki finishes with no person", kiki.finished, "issues").at_least(16.0));
    let Some(script) = total_of(Side::Script) else { return figures };
    let wasted = kiki.wasted_runs / script.wasted_runs;
    figures.extend([
        Figure::new("  against the script", kiki.finished / script.finished, "times").at_least(2.0),
        Figure::new("Kiki's wasted runs against the script's", wasted, "times").at_most(0.5),
    ]);
    figures
}

impl Side {
    fn name(&self) -> &'static str {
        match self {
            Self::Alone => "alone",
            Self::Script => "script",
            Self::Kiki => "kiki",
        }
    }
}

impl Night {
    fn print(&self) {
        let row = |name: &str, cells: [String; 5]| {
            println!("  {name:<20}{}", cells.map(|cell| format!("{cell:>17}")).concat());
        };
        let headings = ["Issues", "With no person", "Actions", "Wasted runs", "Seconds to work"];
        row(&format!("Side: {}", self.side.name()), headings.map(String::from));
        for trouble in self.troubles.iter().chain([&self.total()]) {
            let Trouble { name, issues, finished, actions, wasted_runs, .. } = trouble;
            let figures =
                [*issues, *finished, *actions, *wasted_runs, trouble.seconds_to_work.median()];
            row(name, figures.map(|n| if n.is_nan() { "-".into() } else { format!("{n:.0}") }));
        }
        println!();
    }

    fn total(&self) -> Trouble {
        let sum = |of: fn(&Trouble) -> f64| self.troubles.iter().map(of).sum();
        let seconds = self.troubles.iter().flat_map(|t| &t.seconds_to_work.0);
        Trouble {
            name: "All".into(),
            issues: sum(|t| t.issues),
            finished: sum(|t| t.finished),
            actions: sum(|t| t.actions),
            wasted_runs: sum(|t| t.wasted_runs),
            seconds_to_work: Samples(seconds.copied().collect()),
            left_open: sum(|t| t.left_open),
        }
    }
}
