//! What an agent last wrote on an issue, and roughly what it amounts to.

use kiki_wit::tracker::AgentComment;
use serde::{Deserialize, Serialize};

use crate::{failure, text::fingerprint, time::MINUTE};

/// Paperclip's follow-up runs bury a question under "I am still waiting" within this time.
const SAME_EXCHANGE: i64 = 15 * MINUTE;
/// Agents say "Working on it" for any number of reasons.
const FEWEST_LETTERS_OF_A_REASON: usize = 24;

/// Each list has a bar between its phrases. One that starts or ends with a space does so at the
/// edge of a word.
const REQUESTS: &str = " please | kindly | let me know | tell me | can you | could you | would you \
    | should i | shall i | i need | we need | need you| needs you| need a | needs a | requires a \
    | your approval | your input | your decision | your confirmation | blocked on | blocked until \
    | requesting | veuillez | merci de | besoin d| bitte | por favor | necesito |ください|お願い\
    |주세요|请";
const WAITS: &str = " waiting for | waiting on | awaiting | en attente ";
const COMPLETIONS: &str = " done | complete | completed | finished | implemented | fixed | merged \
    | shipped | deployed | delivered | resolved | ready for review | terminé| fertig | erledigt \
    | abgeschlossen | terminado | completado | concluído |完了|완료|完成";
/// These put a completion in doubt, or in the future.
const DOUBTS: &str = " not |n t | cannot | never | nothing | unable | yet | once | when | until \
    | if | will | ll | to be | to complete | almost | nearly | partly | partially | half | pas \
    | nicht | no está | não |未|ません|않|没";

/// These say that some work remains, wherever they stand.
const LEFTOVERS: &str = " but | however | except | still | next | now | then | remain| left | todo \
    | to do | pending | fail| broken | blocked | in progress | working on | continu| step | part \
    | phase | first | so far | mais | reste| aber | noch | pero | mas |残|次に|但|还|하지만";

/// It orders the remedies on offer. One press in Slack takes the first, so `Done` must be sure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Gist {
    /// A question or a request.
    Asks,
    /// A report that the work is finished.
    Done,
    #[default]
    Other,
}

/// The agent's own last words among one issue's comments, which come newest first.
pub fn of<'a>(comments: &'a [AgentComment], agent: &str) -> Option<&'a AgentComment> {
    // Paperclip posts a failed run's error in the agent's name.
    let is_meant = |it: &AgentComment| !it.run_failed && !failure::is_category(&it.body);
    let own = comments.iter().filter(|it| it.by == agent && is_meant(it));
    let newest = own.clone().next()?;
    let mut exchange = own.filter(|it| newest.at - it.at <= SAME_EXCHANGE);
    let question = exchange.clone().find(|it| has_question(&it.body));
    question.or_else(|| exchange.find(|it| requests(&clauses(&it.body)))).or(Some(newest))
}

pub fn gist(text: &str) -> Gist {
    let clauses = clauses(text);
    if has_question(text) || requests(&clauses) || clauses.iter().any(|it| says(it, WAITS)) {
        return Gist::Asks;
    }
    let is_report = |it: &String| says(it, COMPLETIONS);
    // "Nothing is left" and "tell me if it fails" leave no work.
    let is_about_work = |it: &&String| is_report(it) || !says(it, " no | nothing | if ");
    let is_unsure = |it: &String| says(it, DOUBTS) || says(it, LEFTOVERS) || is_a_share(it);
    match clauses.iter().any(is_report) && !clauses.iter().filter(is_about_work).any(is_unsure) {
        true => Gist::Done,
        false => Gist::Other,
    }
}

/// As in "3 of 5 files".
fn is_a_share(clause: &str) -> bool {
    clause.match_indices(" of ").any(|(at, _)| clause[..at].ends_with(char::is_numeric))
}

/// Equal for the same words said about different issues. None if they are too few to be a reason.
pub fn likeness(text: &str) -> Option<u32> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "-_/".contains(c);
    let is_particular = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    let pieces = text.split_inclusive(|c| !is_in_word(c));
    let common = pieces.map(|it| match is_particular(it) {
        true => it.trim_start_matches(is_in_word),
        false => it,
    });
    let letters: String = common.flat_map(str::chars).filter(|c| c.is_alphabetic()).collect();
    // Counted in bytes, because a script with wider letters needs fewer of them.
    (letters.len() >= FEWEST_LETTERS_OF_A_REASON).then(|| fingerprint(&letters.to_lowercase()))
}

/// A mark in the middle of a word belongs to an address or to code.
pub fn has_question(text: &str) -> bool {
    let ends_in_mark = |word: &str| word.trim_end_matches(['*', '_', ')', '"', '!']).ends_with('?');
    text.contains(['？', '؟']) || text.split_whitespace().any(ends_in_mark)
}

/// "Let me know if you need more" is a courtesy, and "I need nothing" asks for nothing.
fn requests(clauses: &[String]) -> bool {
    clauses.iter().any(|it| says(it, REQUESTS) && !says(it, " if | nothing | need no | need to "))
}

fn says(clause: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| clause.contains(phrase))
}

/// Each clause in lower case, with one space on both sides of every word.
fn clauses(text: &str) -> Vec<String> {
    let spaced = |clause: &str| {
        let words = clause.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        format!(" {} ", words.collect::<Vec<_>>().join(" "))
    };
    text.to_lowercase().split(['.', ',', ';', '!', '\n', '。', '、']).map(spaced).collect()
}
