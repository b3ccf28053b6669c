//! Every route and job, in a company of a usual size and in one ten times as large.
//!
//! Each company is a [`Script`]: a scenario that says which of its hooks are measured.

mod alerts;
mod guidance;
mod proposals;
mod prose;
mod script;

use anyhow::{Result, ensure};

use self::script::{Script, Used};
use super::figure::Figure;
use super::simulator::Simulator;
use crate::manifest::Plugin;

/// Sorting ten times as much takes a little more than ten times as long.
const MOST_GROWTH: f64 = 12.0;

/// Each takes its size, as a multiple of the usual one.
const COMPANIES: [fn(usize) -> Script; 4] =
    [proposals::company, guidance::with_many_rules, guidance::with_many_agents, alerts::company];

pub fn run() -> Result<Vec<Figure>> {
    let missing = unmeasured(&Plugin::read()?);
    ensure!(missing.is_empty(), "nothing measures {}", missing.join(", "));
    let simulator = Simulator::build()?.listing_hooks();
    let (mut fuel, mut calls) = (0.0_f64, 0.0_f64);
    for company in COMPANIES {
        let [usual, large] = [1, 10].map(company);
        println!("\n  {}\n  against {}", large.about, usual.about);
        println!(
            "  {:<58} {:>15} {:>6} {:>11} {:>15}",
            "", "million fuel", "times", "host calls", "KB of state"
        );
        let (few, many) = (usual.measure(&simulator)?, large.measure(&simulator)?);
        for ((what, few), (_, many)) in few.iter().zip(&many) {
            println!("  {what:<58} {}", side_by_side(few, many));
            (fuel, calls) = (fuel.max(many.fuel / few.fuel), calls.max(many.calls / few.calls));
        }
    }
    println!();
    Ok(vec![
        Figure::new("The fastest growth of fuel", fuel, "times").at_most(MOST_GROWTH),
        Figure::new("  of host calls", calls, "times").at_most(MOST_GROWTH),
    ])
}

fn side_by_side(few: &Used, many: &Used) -> String {
    let fuel = format!("{:>7.1} {:>7.1}", few.fuel / 1e6, many.fuel / 1e6);
    let calls = format!("{:>5} {:>5}", few.calls, many.calls);
    let state = format!("{:>7.0} {:>7.0}", few.state_bytes / 1e3, many.state_bytes / 1e3);
    format!("{fuel} {:>6.1} {calls} {state}", many.fuel / few.fuel)
}

fn unmeasured(plugin: &Plugin) -> Vec<String> {
    let scripts = COMPANIES.map(|company| company(1));
    let jobs = plugin.job_keys().filter(|job| !scripts.iter().any(|it| it.measures(job, None)));
    let is_measured = |route| scripts.iter().any(|it| it.measures("request", Some(route)));
    let routes = plugin.route_keys().filter(|route| !is_measured(route));
    let jobs = jobs.map(|job| format!("the job {job}"));
    jobs.chain(routes.map(|route| format!("the route {route}"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_route_and_job_is_measured() {
        assert_eq!(unmeasured(&Plugin::read().unwrap()), [""; 0]);
    }
}
