use std::collections::BTreeMap;
use std::num::{NonZeroU64, NonZeroUsize};

use anyhow::Result;
use host_sim::explore::{Explorer, Findings};
use host_sim::report::grouped;
use host_sim::scenario::Sabotage;
use host_sim::time::DAY;
use indicatif::ProgressBar;

use super::{ComponentPath, print};

const SEEDS_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Explore {
    #[command(flatten)]
    component: ComponentPath,
    /// The first world's seed. Each further world takes the next
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// How many worlds
    #[arg(long, value_name = "N", default_value = "200")]
    runs: NonZeroU64,
    /// How many worlds at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Put a bug in on purpose: wake-before-save or record-before-confirm
    #[arg(long, value_name = "BUG", value_parser = sabotage)]
    sabotage: Option<Sabotage>,
    /// List the failing seeds, and shrink none
    #[arg(long)]
    no_shrink: bool,
    /// Print the seed's scenario instead of running it
    #[arg(long)]
    print: bool,
}

impl Explore {
    /// Everything but a shrunk failure is printed as comments, so the output can be replayed.
    pub fn run(self) -> Result<bool> {
        let explorer = Explorer { component: &self.component.load()?, sabotage: self.sabotage };
        if self.print {
            print(&explorer.scenario(self.seed))?;
            return Ok(true);
        }
        let threads = self.threads.map_or_else(std::thread::available_parallelism, Ok)?;
        let bar = ProgressBar::new(self.runs.get());
        let findings = explorer.explore(self.seed, self.runs.get(), threads.get(), |_| bar.inc(1));
        bar.finish_and_clear();
        print(&summary(self.seed, &findings))?;
        let Some((seed, failure)) = findings.failures.first() else { return Ok(true) };
        if !self.no_shrink {
            print(&format!("\n{}", explorer.shrunk(*seed, failure)))?;
        }
        Ok(false)
    }
}

fn summary(first: u64, findings: &Findings) -> String {
    let Findings { worlds, simulated, failures, .. } = findings;
    let counts = [
        (simulated.unsigned_abs() / DAY.unsigned_abs(), "simulated days"),
        (findings.hooks, "hooks"),
        (findings.faults, "faults"),
        (findings.wakes, "wakes"),
        (findings.posts, "Slack messages"),
        (findings.approvals, "approvals"),
        (findings.presses, "remedies pressed"),
        (findings.fixes, "fixes begun"),
        (findings.fallbacks, "of them fallbacks"),
        (findings.mends, "mended"),
    ];
    let counts = counts.map(|(count, what)| format!("{} {what}", grouped(count))).join(", ");
    let mut text = format!("# {} worlds from seed {first}: {counts}\n", grouped(*worlds));
    if failures.is_empty() {
        return text + "# ok: every invariant held\n";
    }
    let broken = failures.chunk_by(|one, next| one.0 == next.0).count();
    text += &format!("# {broken} of the worlds broke an invariant\n");
    let mut by_rule: BTreeMap<_, Vec<_>> = BTreeMap::new();
    failures.iter().for_each(|it| by_rule.entry(it.1.rule).or_default().push(it));
    for (rule, failures) in by_rule {
        text += &format!("# FAILED {rule}: {} of the worlds\n", failures.len());
        for (seed, failure) in failures.iter().take(SEEDS_LISTED) {
            text += &format!("#   seed {seed}: {}\n", failure.text.replace('\n', " "));
        }
    }
    text
}

fn sabotage(word: &str) -> serde_json::Result<Sabotage> {
    serde_json::from_value(word.into())
}
