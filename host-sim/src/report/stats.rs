//! What the hooks used, beside the limits.

use std::time::Duration;

use crate::component::MOST_MEMORY;
use crate::replay::{Stats, Tally};
use crate::time::Span;
use crate::world::MOST_CALLS_PER_HOOK;

pub fn stats_table(stats: &Stats, fuel: u64, simulated: Span, took: Duration) -> String {
    let row = |cells: [&str; 7]| {
        let [name, runs, mean_fuel, fuel, mean_calls, calls, memory] = cells;
        format!(
            "{name:<12} {runs:>8} {mean_fuel:>12} {fuel:>15} {mean_calls:>11} {calls:>11} {memory:>9}\n"
        )
    };
    let tallied = |name: &str, tally: &Tally| {
        row([
            name,
            &grouped(tally.count),
            &grouped(tally.total_fuel / tally.count),
            &grouped(tally.most_fuel),
            &format!("{:.1}", tally.total_calls as f64 / tally.count as f64),
            &grouped(tally.most_calls),
            &megabytes(tally.most_memory),
        ])
    };
    let mut table =
        row(["hook", "runs", "mean fuel", "most fuel", "mean calls", "most calls", "memory"]);
    table.extend(stats.hooks.iter().map(|(name, tally)| tallied(name, tally)));
    let quiet = &stats.quiet_sweeps;
    table.extend((quiet.count > 0).then(|| tallied("quiet sweep", quiet)));
    let (fuel, calls) = (grouped(fuel), grouped(MOST_CALLS_PER_HOOK));
    table += &row(["limit", "", "", &fuel, "", &calls, &megabytes(MOST_MEMORY)]);
    if let Some(fuel) = quiet.total_fuel.checked_div(stats.issues_swept_quietly) {
        table += &format!("fuel per open issue on a quiet sweep: {}\n", grouped(fuel));
    }
    table += &format!("stored state at its largest: {} bytes\n", grouped(stats.most_stored as u64));
    let speed = grouped((simulated.0 as f64 / 1000.0 / took.as_secs_f64()) as u64);
    table
        + &format!("replayed {simulated} in {:.2} s: {speed} times real time\n", took.as_secs_f64())
}

fn megabytes(bytes: usize) -> String {
    format!("{:.1} MB", bytes as f64 / f64::from(1 << 20))
}

pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
