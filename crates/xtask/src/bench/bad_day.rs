//! One bad day for two companies. `paperclip/bench/bad-day` plays it, and this prints and judges.

use anyhow::Result;
use serde::Deserialize;

use super::figure::Figure;
use super::live::measure;
use crate::e2e::Sandbox;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Day {
    with_kiki: Side,
    without: Side,
    sweeps_to_brake: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Side {
    troubles: Vec<Trouble>,
    most_presses: f64,
}

#[derive(Deserialize)]
struct Trouble {
    name: String,
    issues: u32,
    alone: u32,
    unfinished: u32,
    actions: u32,
    runs: u32,
}

pub fn run(sandbox: &Sandbox) -> Result<Vec<Figure>> {
    let Day { with_kiki, without, sweeps_to_brake } = measure(sandbox, "bad-day")?;
    let (ours, theirs) = (with_kiki.total(), without.total());
    println!(
        "  {:<24}{:>7}{:>16}{:>16}{:>16}",
        "With Kiki / without", "Issues", "Done alone", "Actions", "Runs"
    );
    for (ours, theirs) in with_kiki.troubles.iter().zip(&without.troubles).chain([(&ours, &theirs)])
    {
        let both = |of: fn(&Trouble) -> u32| format!("{} / {}", of(ours), of(theirs));
        let [alone, actions, runs] = [both(|t| t.alone), both(|t| t.actions), both(|t| t.runs)];
        println!("  {:<24}{:>7}{alone:>16}{actions:>16}{runs:>16}", ours.name, ours.issues);
    }
    Ok(vec![
        Figure::new("Left unfinished without Kiki", theirs.unfinished.into(), "issues"),
        Figure::new("Left unfinished with Kiki", ours.unfinished.into(), "issues").at_most(0.0),
        Figure::new("The most presses for one incident", with_kiki.most_presses, "").at_most(1.0),
        Figure::new("From noticing the loop to its brake", sweeps_to_brake, "sweeps").at_most(1.0),
    ])
}

impl Side {
    fn total(&self) -> Trouble {
        let sum = |of: fn(&Trouble) -> u32| self.troubles.iter().map(of).sum();
        Trouble {
            name: "All".into(),
            issues: sum(|t| t.issues),
            alone: sum(|t| t.alone),
            unfinished: sum(|t| t.unfinished),
            actions: sum(|t| t.actions),
            runs: sum(|t| t.runs),
        }
    }
}
