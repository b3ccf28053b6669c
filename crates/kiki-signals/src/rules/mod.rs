//! Finds the sentences that plainly state a rule, in chat and in what people write to agents.
//!
//! It takes only what it can be sure of: a line that starts with "Rule:", a standing instruction
//! that says so ("from now on", "never", "〜禁止"), and the usual forms of correcting an agent.
//! A rule that is said in passing is for a person or the editor to find, so a miss is no reason
//! for another phrase here. What has one of these forms and is often no rule is kept as weak.

mod english;
mod french;
mod japanese;
mod korean;
mod likeness;
mod sentence;
mod setting;
mod strength;

use crate::text::{CUT, list_item, plain, plain_comment, redact, redact_comment};
pub use likeness::likeness_to_a_rule;
use sentence::{Sentence, sentences, without_address};
use setting::Setting;
use strength::Strength;

/// A longer sentence is an explanation, and too long for guidance.
pub const MAX_CONVENTION_CHARS: usize = 280;
const MAX_PER_MESSAGE: usize = 10;

/// Every sentence of chat that can be a rule holds one of these, so other messages are skipped.
pub(crate) const TRIGGERS: [&str; 4] =
    [english::TRIGGERS, french::TRIGGERS, korean::TRIGGERS, japanese::TRIGGERS];

/// A sentence that seems to state a rule, scrubbed and fit to be stored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub text: String,
    pub weak: bool,
}

/// The rules that a Slack message states.
pub fn rules_in_chat(text: &str) -> Vec<Found> {
    let plain = plain(text);
    let (mut setting, is_help) = (None, Setting::is_help(&plain));
    find(&plain, redact, |sentence, _| match in_chat(sentence, is_help) {
        Strength::None => Strength::None,
        strength => strength
            .min(setting.get_or_insert_with(|| Setting::of_chat(text, &plain)).allows(sentence)),
    })
}

/// The rules in what a person wrote to an agent, in Markdown.
pub fn rules_in_comment(markdown: &str) -> Vec<Found> {
    let plain = plain_comment(markdown);
    let setting = Setting::of_comment(&plain);
    find(&plain, redact_comment, |sentence, previous| {
        let strength = match previous {
            Some(it) if english::complains(it) && sentence.leans_back() => {
                Strength::of(!sentence.is_question(), false)
            }
            _ => to_agent(sentence, previous.is_some_and(Sentence::only_repeats)),
        };
        strength.min(setting.allows(sentence))
    })
}

/// Every sentence of a comment that is short enough to be a rule, and is no question.
pub fn sentences_in_comment(markdown: &str) -> Vec<String> {
    let plain = plain_comment(markdown);
    let said = sentences(&plain).filter(|sentence| !sentence.is_question());
    said.map(|it| redact_comment(it.without_reproach())).filter(|it| fits(it)).collect()
}

/// `judge` gets each sentence, and the one before it.
fn find(
    plain: &str,
    scrub: fn(&str) -> String,
    mut judge: impl FnMut(&Sentence, Option<&Sentence>) -> Strength,
) -> Vec<Found> {
    let declared = plain.lines().filter_map(declared_in).map(scrub).filter(|it| !it.is_empty());
    let mut rules = Vec::from_iter(declared.map(|text| Found { text: cut(text), weak: false }));
    let others = Vec::from_iter(plain.lines().filter(|it| declared_in(it).is_none())).join("\n");
    let mut previous = None::<Sentence>;
    for sentence in sentences(&others) {
        let strength = judge(&sentence, previous.as_ref());
        if strength > Strength::None {
            let alone = scrub(sentence.without_reproach());
            let needed = previous.filter(|it| sentence.leans_back() && !it.is_only_a_reproach());
            let both = needed.map(|it| scrub(&format!("{} {}", it.written, sentence.written)));
            let text = both.into_iter().chain([alone]).find(|text| fits(text));
            rules.extend(text.map(|text| Found { text, weak: strength == Strength::Weak }));
        }
        previous = Some(sentence);
    }
    rules.sort_by_key(|rule| rule.weak);
    rules.truncate(MAX_PER_MESSAGE);
    rules
}

/// The rest of a line that starts with "Rule:", which may be in bold or an item of a list.
fn declared_in(line: &str) -> Option<&str> {
    const EMPHASIS: [char; 2] = ['*', '_'];
    let line = without_address(list_item(line).unwrap_or(line)).trim_start_matches(EMPHASIS);
    let (_, rest) = line.split_at_checked(4).filter(|(it, _)| it.eq_ignore_ascii_case("rule"))?;
    let rest = rest.trim_start_matches(EMPHASIS).trim_start().strip_prefix([':', '：'])?;
    Some(rest.trim_start_matches(EMPHASIS).trim())
}

fn fits(text: &str) -> bool {
    (1..=MAX_CONVENTION_CHARS).contains(&text.chars().count())
}

/// The mark is a placeholder, so a person has to finish the rule before it can be approved.
fn cut(text: String) -> String {
    let kept = MAX_CONVENTION_CHARS - CUT.chars().count();
    if fits(&text) { text } else { text.chars().take(kept).chain(CUT.chars()).collect() }
}

fn in_chat(sentence: &Sentence, is_help: bool) -> Strength {
    if sentence.is_question() {
        Strength::None
    } else if sentence.has_hangul {
        Strength::of(korean::states_rule(sentence), false)
    } else if sentence.has_japanese {
        Strength::of(japanese::states_rule(sentence), false)
    } else if french::is_french(sentence) {
        Strength::of(french::states_rule(sentence), false)
    } else {
        english::in_chat(sentence, is_help)
    }
}

fn to_agent(sentence: &Sentence, follows_reproach: bool) -> Strength {
    let is_repeat = follows_reproach || sentence.is_repeat;
    if sentence.is_question() {
        Strength::None
    } else if sentence.has_hangul {
        Strength::of(korean::corrects(sentence, is_repeat), false)
    } else if sentence.has_japanese {
        Strength::of(japanese::corrects(sentence, is_repeat), false)
    } else if french::is_french(sentence) {
        Strength::of(french::corrects(sentence, is_repeat), false)
    } else {
        english::to_agent(sentence, follows_reproach)
    }
}
