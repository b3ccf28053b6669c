//! How the team writes and decides.

use super::{Evidence, Finding, History, Language, Pattern};
use crate::profile::day::{Day, Mark};

/// A language that fewer messages are in is a visitor's.
const MIN_LANGUAGE_SHARE: f64 = 0.15;

pub(super) fn communication(history: &History) -> Vec<Pattern> {
    let mut patterns = Vec::from_iter(languages(history));
    let length = habit(history, Mark::Long, 0.25, Finding::LongMessages)
        .or_else(|| habit(history, Mark::Short, 0.6, Finding::ShortMessages));
    patterns.extend(length);
    patterns.extend(habit(history, Mark::List, 0.05, Finding::Lists));
    patterns.extend(habit(history, Mark::CodeBlock, 0.03, Finding::CodeBlocks));
    patterns.extend(habit(history, Mark::ThreadReply, 0.2, Finding::Threads));
    patterns
}

pub(super) fn decisions(history: &History) -> impl Iterator<Item = Pattern> {
    [
        (Mark::AsksForData, Finding::AsksForData),
        (Mark::SeeksAgreement, Finding::SeeksAgreement),
        (Mark::SignsOff, Finding::SignsOff),
    ]
    .into_iter()
    .filter_map(|(mark, finding)| habit(history, mark, 0.01, finding))
}

/// A pattern if at least `min_share` of the messages have the mark.
fn habit(history: &History, mark: Mark, min_share: f64, finding: Finding) -> Option<Pattern> {
    let (marked, all) = (history.total(&|day| day.marked(mark)), history.total(&Day::messages));
    marked.supports(finding, all).filter(|_| marked.share_of(all) >= min_share)
}

fn languages(history: &History) -> Option<Pattern> {
    let all = history.total(&Day::messages);
    let mut used: Vec<(Language, Evidence)> = Vec::new();
    for (language, mark) in [
        (Language::English, Mark::English),
        (Language::French, Mark::French),
        (Language::Korean, Mark::Korean),
        (Language::Japanese, Mark::Japanese),
    ] {
        let seen = history.total(&|day| day.marked(mark));
        if seen.is_enough() && seen.share_of(all) >= MIN_LANGUAGE_SHARE {
            used.insert(
                used.partition_point(|(_, more)| more.weight >= seen.weight),
                (language, seen),
            );
        }
    }
    let languages = used.iter().map(|(language, _)| *language).collect();
    let seen: Evidence = used.iter().map(|(_, seen)| *seen).sum();
    seen.supports(Finding::Languages { languages }, all)
}
