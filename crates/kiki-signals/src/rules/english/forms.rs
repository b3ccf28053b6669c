//! The forms that a rule takes in English, wherever it is said.

use super::words::*;
use crate::rules::sentence::{Sentence, first_word, last_clause};
use crate::text::Cues;

static WE: Cues = Cues::new("we|we're|let's");
static WE_DONT: Cues = Cues::new("we don't|we dont|we do not|we no longer");
static DECIDED: Cues = Cues::new("we decided|we've decided|we have decided|we agreed");
static WE_USE: Cues = Cues::new("we use");
static EVERY: Cues = Cues::new("^every|^each|^all|^any|^anything");
static KEEP: Cues = Cues::new("^keep|^let's keep");

/// Every form of a rule but the bare imperative. Most sentences have none, and end here.
#[rustfmt::skip]
static FORMS: Cues = Cues::with(
    "^only|^we|that we",
    &[
        &DECLARES, &DECIDED, &FROM_NOW, &ALWAYS, &WE_ALWAYS, &DUTY_ALWAYS, &MUST, &SHOULD, &BANS,
        &DONT, &AVOID, &MAKE_SURE, &KEEP, &NO, &WE_DONT, &WE_USE,
    ],
);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// "New rule: …", "from now on …"
    Announced,
    /// "Never …", "we always …"
    Universal,
    Practice,
    Request,
    Duty,
}

pub fn form_of(s: &Sentence) -> Option<Form> {
    let is_announced = s.is_listed_rule || s.is_labelled(&LABELS);
    if s.words < 3 || !(is_announced || s.has(&FORMS) || imperatives(s).next().is_some()) {
        return None;
    }
    if is_unsure(s) || s.has(&SPEAKER) && !s.has(&SPEAKER_ASKS) {
        return None;
    }
    if is_announced {
        return Some(Form::Announced);
    }
    if s.has(&FROM_NOW) {
        let directs = s.words >= 5 && !s.has(&NEWS) && (s.has(&WORK) || is_directive(s));
        return directs.then_some(Form::Announced);
    }
    match () {
        _ if s.has(&ONE_OFF) => None,
        _ if is_universal(s) => Some(Form::Universal),
        _ if s.has(&PAST) => None,
        _ if is_practice(s) => Some(Form::Practice),
        _ if is_standing_request(s) => Some(Form::Request),
        _ => is_duty(s).then_some(Form::Duty),
    }
}

pub fn is_unsure(s: &Sentence) -> bool {
    s.has(&HEDGES) || s.has(&QUESTIONS)
}

fn is_directive(s: &Sentence) -> bool {
    [&MUST, &SHOULD, &WE, &DONT, &ALWAYS, &MAKE_SURE].into_iter().any(|cues| s.has(cues))
        || imperatives(s).next().is_some()
        || s.is_polite()
}

/// Whether a text opens with a verb that can give an order.
pub fn opens_with_act(text: &str) -> bool {
    VERBS.opens(text) && !CHAT.opens(text)
}

/// The same where a verb is expected, so that any word will do that has no other form.
pub fn may_be_act(text: &str) -> bool {
    let word = first_word(text);
    let is_inflected = ["ed", "ing", "ly", "ful", "s"].iter().any(|ending| word.ends_with(ending));
    let is_bare = word.len() > 2 && (!is_inflected || word.ends_with("ss"));
    (is_bare || VERBS.opens(text)) && !NOT_VERBS.opens(text) && !CHAT.opens(text)
}

/// Whether it is about one thing at hand: "this", "all the …", "#412".
pub fn points(s: &Sentence) -> bool {
    names_by_number(s) || s.has(&POINTING) && !s.has(&HERE)
}

pub fn names_by_number(s: &Sentence) -> bool {
    s.written.split('#').skip(1).any(|it| it.starts_with(char::is_numeric))
}

fn precedes_act(s: &Sentence, cues: &Cues) -> bool {
    cues.splits(&s.folded).any(|(_, after)| opens_with_act(after))
}

/// The clauses that open with a bare verb, each with what stands before it.
pub fn imperatives<'a>(s: &'a Sentence) -> impl Iterator<Item = (&'a str, &'a str)> {
    static NOUN_USE: Cues = Cues::new("is|are|looks|failed|fails|passed|passes|has|works|went");
    let clauses = s.folded.match_indices(',').map(|(at, _)| s.folded.split_at(at + 1));
    clauses.filter(|(_, clause)| {
        let verb = clause.strip_prefix(" let s").unwrap_or(clause);
        let own_words = || verb.split([',', '.']).next().unwrap_or(verb);
        opens_with_act(verb)
            && !object_of(own_words()).is_empty()
            && !NOUN_USE.is_in(own_words())
            && !verb.starts_with(" check out")
    })
}

/// "Never deploy on Fridays", "we always squash", "logs should never hold tokens".
fn is_universal(s: &Sentence) -> bool {
    let is_duty = |(before, after): (&str, &str)| {
        let subject = last_clause(before);
        let is_general = !PARTICULAR.is_in(subject) || subject.contains(" the ") && s.has(&WORK);
        is_general && !GUESSES.opens(after)
    };
    let precedes_verb = |cues: &Cues| cues.splits(&s.folded).any(|(_, after)| may_be_act(after));
    precedes_verb(&ALWAYS)
        || precedes_verb(&WE_ALWAYS) && (s.has(&WORK) || !s.folded.contains(" we only "))
        || DUTY_ALWAYS.splits(&s.folded).any(is_duty)
        || s.has(&DECLARES) && s.words >= 4
        || s.has(&DECIDED) && s.has(&SCOPE)
}

/// "Every endpoint must have an owner", "direct pushes are not allowed".
fn is_duty(s: &Sentence) -> bool {
    let (work, scope) = (s.has(&WORK), s.has(&SCOPE));
    let must = MUST.splits(&s.folded).any(|(before, after)| {
        let subject = last_clause(before);
        let is_general = is_generic(subject) || scope && !POINTING.is_in(subject);
        let is_ours = subject.ends_with(" we ") || subject.ends_with(" you ");
        let is_lasting =
            [" stay ", " remain ", " not ", " t "].iter().any(|it| after.starts_with(it));
        !GUESSES.opens(after) && (is_general || is_ours || is_lasting) && (work || scope)
    });
    let should = SHOULD.splits(&s.folded).any(|(before, after)| {
        let subject = last_clause(before);
        let is_standing = is_generic(subject) || s.has(&REMINDS) || has_standing_scope(after);
        let is_about_work = work || EVERY.opens(subject) && SCOPE.is_in(after);
        !GUESSES.opens(after) && is_about_work && is_standing && !points(s)
    });
    must || should || s.has(&BANS) && s.words >= 4 && !points(s)
}

/// Whether a subject names a whole class: "every PR", "hotfixes", "changes to the schema".
pub fn is_generic(subject: &str) -> bool {
    let is_plural = |word: &str| word.len() > 2 && word.ends_with('s') && !word.ends_with("ss");
    EVERYONE.is_in(subject) || !PARTICULAR.is_in(subject) && subject.split(' ').any(is_plural)
}

pub fn has_standing_scope(text: &str) -> bool {
    static STANDING: Cues = Cues::new(
        "every|each|whenever|during an|before you push|before you merge|for all|for any|on all|\
         before any|before merg*|before deploy*",
    );
    STANDING.is_in(text)
}

/// An order or a ban about work in general: "don't commit generated files".
fn is_standing_request(s: &Sentence) -> bool {
    if points(s) && !has_standing_scope(&s.folded) || !s.has(&WORK) {
        return false;
    }
    let general = s.has(&SCOPE) || s.has(&CONTRAST) || s.has(&REMINDS);
    // "the build" is today's build; "builds" and "a build" are any.
    let is_about_any = |after: &str| general || !after.contains(" the ") || after.contains(" a ");
    let after_any = |cues: &Cues| cues.splits(&s.folded).any(|(_, after)| is_about_any(after));
    let bans = DONT.splits(&s.folded).any(|(_, after)| {
        opens_with_act(after) && (is_about_any(after) || first_word(object_of(after)) != "the")
    });
    let orders = imperatives(s).any(|(before, clause)| {
        let names_class = first_word(object_of(clause)).ends_with('s') || clause.contains(" your ");
        let is_of_a_class = names_class || !clause.contains(" the ") || has_standing_scope(clause);
        let is_maxim = s.has(&REMINDS) || s.has(&CONTRAST) || CONDITIONS.is_in(before);
        is_maxim || general && is_of_a_class || names_class && s.has(&HERE)
    });
    let excludes = s.has(&NO) && s.has(&NO_WHEN) && !s.has(&NO_NEWS);
    let restricts = s.folded.starts_with(" , only ")
        && (s.has(&ONLY) || opens_with_act(&s.folded[" , only".len()..]));
    bans || orders
        || excludes
        || restricts
        || s.has(&AVOID)
        || after_any(&MAKE_SURE)
        || after_any(&KEEP)
}

pub fn object_of(verb_phrase: &str) -> &str {
    verb_phrase.trim_start().split_once(' ').map_or("", |(_, object)| object)
}

/// How things are done here: "we use pnpm, not npm", "we don't ship without a rollback plan".
fn is_practice(s: &Sentence) -> bool {
    static WE_DO: Cues = Cues::new("^we|that we");
    let is_marked = s.has(&CONTRAST) || s.has(&REMINDS) || has_standing_scope(&s.folded);
    s.has(&WE_USE) && s.has(&CONTRAST)
        || s.has(&WORK)
            && !points(s)
            && (precedes_act(s, &WE_DONT) || is_marked && precedes_act(s, &WE_DO))
}
