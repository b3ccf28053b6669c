//! Stored state grows with the company, never with time.

use crate::journal::{Entry, Fact};
use crate::scenario::Scenario;
use crate::world::World;

const BASE: usize = 96 << 10;
const PER_ISSUE_OR_AGENT: usize = 3 << 10;
/// The saved report keeps its former chunks beside the present ones.
const REPORTED_PER_ISSUE: usize = 3 << 10;
/// The twenty lines of its own history that an issue keeps, also once it has closed.
const HISTORY_PER_ISSUE: usize = 20 * 400;
const PER_PROPOSAL: usize = 12 << 10;
/// Settled ones beyond this many must have been evicted.
const MOST_SETTLED_PROPOSALS: usize = 50;
const PROFILE: usize = 2 << 20;
/// A candidate's link and time, beside its words.
const PER_CANDIDATE: usize = 256;
/// The strong and the weak ones that comments may leave, of 280 characters each.
const ALL_CANDIDATES: usize = 5_500 * (PER_CANDIDATE + 2 * 280);
const MOST_WAITING_FOR_THE_EDITOR: usize = 2_000;

pub fn check(world: &World, scenario: &Scenario) -> Option<String> {
    let has_profile = world.journal.iter().any(|entry| match &entry.fact {
        Fact::Settings(settings) => settings["signals"]["enabled"] == true,
        Fact::Requested { route, .. } => route == "patch-profile",
        _ => false,
    });
    let proposals = world.issues.all.iter().filter(|issue| issue.mark.is_some());
    let (settled, waiting): (Vec<_>, Vec<_>) = proposals.partition(|it| it.row.status_version > 0);
    let planted = scenario.steps.iter().flat_map(|step| &step.store).flat_map(|it| it.values());
    let histories = world.store.iter().filter(|(key, _)| key.starts_with("history."));
    let histories: usize = histories.map(|(_, text)| text.len()).sum();
    let allowed = BASE
        + PER_ISSUE_OR_AGENT * (world.most_listed + world.agents.len())
        + REPORTED_PER_ISSUE * world.most_listed
        + histories.min(HISTORY_PER_ISSUE * world.issues.all.len())
        + PER_PROPOSAL * (waiting.len() + settled.len().min(MOST_SETTLED_PROPOSALS))
        + if has_profile { PROFILE } else { 0 }
        + room_for_candidates(world)
        + room_for_the_editor(world)
        // An unreadable document is copied when it is reset.
        + 2 * planted.map(String::len).sum::<usize>();
    let stored = world.most_stored;
    (stored > allowed).then(|| {
        let sizes = world.store.iter().map(|(key, text)| format!("{key} {}", text.len()));
        let sizes = Vec::from_iter(sizes).join(", ");
        format!(
            "{stored} bytes stored, where this company needs under {allowed}. At the end: {sizes}"
        )
    })
}

/// Any sentence of a person's comment may become one.
fn room_for_candidates(world: &World) -> usize {
    let learns = |entry: &Entry| matches!(&entry.fact, Fact::Settings(it) if it["guidance"]["learnFromComments"] == true);
    let comments = world.people_comments.iter().map(|comment| {
        let sentences = comment.body.split_terminator(['.', '!', '?', '\n']).count();
        sentences * PER_CANDIDATE + 2 * comment.body.len()
    });
    if world.journal.iter().any(learns) { comments.sum::<usize>().min(ALL_CANDIDATES) } else { 0 }
}

/// The newest comments wait for it whole, and a batch of them is kept once more.
fn room_for_the_editor(world: &World) -> usize {
    let has_one = |entry: &Entry| matches!(&entry.fact, Fact::Settings(it) if it["guidance"]["editorAgentId"].is_string());
    let waiting = world.people_comments.iter().rev().take(MOST_WAITING_FOR_THE_EDITOR);
    let room = waiting.map(|comment| PER_CANDIDATE + 2 * comment.body.len());
    if world.journal.iter().any(has_one) { room.sum() } else { 0 }
}
