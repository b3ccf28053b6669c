//! Finds the sentences that state a team rule, in chat and in what people write to agents.
//!
//! Each language asks the same two things of a sentence. Is it *directive*: an order, a duty, a
//! ban or a decision? Is it *standing*: meant for every case, not for today's? Some forms are both
//! at once ("never …", "〜禁止"); a plain request needs a sign of scope ("every", "avant de") or a
//! word of the trade. Questions, habits, thanks, hearsay, jokes and pasted errors are ruled out.
//! What has the form of a rule but is usually advice, a notice or a document is kept as weak.

mod english;
mod french;
mod japanese;
mod korean;
mod sentence;
mod setting;
mod strength;

use crate::text::{plain, plain_comment, redact};
use sentence::{Sentence, sentences};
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
    let judged = sentences(&plain).filter_map(|sentence| {
        let strength = Some(in_chat(&sentence, is_help)).filter(|it| *it > Strength::None)?;
        let setting = setting.get_or_insert_with(|| Setting::of_chat(text, &plain));
        found(sentence.written, strength.min(setting.allows(&sentence)))
    });
    strongest(judged.collect())
}

/// The rules in what a person wrote to an agent, in Markdown.
pub fn rules_in_comment(markdown: &str) -> Vec<Found> {
    let plain = plain_comment(markdown);
    let setting = Setting::of_comment(&plain);
    let (mut rules, mut previous) = (Vec::new(), None::<Sentence>);
    for sentence in sentences(&plain) {
        let follows_reproach = previous.as_ref().is_some_and(Sentence::only_repeats);
        let strength = to_agent(&sentence, follows_reproach).min(setting.allows(&sentence));
        rules.extend(match previous.filter(english::complains) {
            Some(complaint) if strength < Strength::Strong && !sentence.is_question() => {
                let both = format!("{} {}", complaint.written, sentence.written);
                found(&both, setting.allows(&sentence))
            }
            _ => found(sentence.without_reproach(), strength),
        });
        previous = Some(sentence);
    }
    rules.extend(
        previous.filter(english::complains).and_then(|it| found(it.written, Strength::Weak)),
    );
    strongest(rules)
}

/// Every sentence of a comment that is short enough to be a rule, and is no question.
pub fn sentences_in_comment(markdown: &str) -> Vec<String> {
    let plain = plain_comment(markdown);
    let said = sentences(&plain).filter(|sentence| !sentence.is_question());
    said.filter_map(|it| Some(found(it.without_reproach(), Strength::Weak)?.text)).collect()
}

fn found(written: &str, strength: Strength) -> Option<Found> {
    let text = (strength > Strength::None).then(|| redact(written))?;
    let fits = (1..=MAX_CONVENTION_CHARS).contains(&text.chars().count());
    fits.then_some(Found { text, weak: strength == Strength::Weak })
}

fn strongest(mut rules: Vec<Found>) -> Vec<Found> {
    rules.sort_by_key(|rule| rule.weak);
    rules.truncate(MAX_PER_MESSAGE);
    rules
}

fn in_chat(sentence: &Sentence, is_help: bool) -> Strength {
    if sentence.is_question() {
        Strength::of(japanese::sends_elsewhere(sentence), false)
    } else if sentence.has_hangul {
        Strength::of(korean::states_rule(sentence), false)
    } else if sentence.has_japanese {
        japanese::in_chat(sentence)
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
        japanese::in_chat(sentence)
            .max(Strength::of(japanese::corrects(sentence, is_repeat), false))
    } else if french::is_french(sentence) {
        Strength::of(french::corrects(sentence, is_repeat), false)
    } else {
        english::to_agent(sentence, follows_reproach)
    }
}
