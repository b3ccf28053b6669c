//! Rules in English chat. There, most sentences with "must" or "make sure" explain a program or
//! help one person, so a rule is strong when it is about how people work together.

use super::{
    forms::*,
    general::{is_expectation, is_general},
    norms::{may_state_norm, states_norm},
    team::{HELPS, PROCESS, is_of_the_team},
    words::*,
};
use crate::rules::{sentence::Sentence, strength::Strength};
use crate::text::Cues;

/// A longer sentence argues or explains.
const MAX_WORDS: usize = 28;

/// Help with one person's trouble.
static ADVICE: Cues = Cues::new(
    "you must have|is broken|to succeed|you need|you'll|you will|you'd|you would|you can|you could|you want|you may|you might|\
     you just|you have to|you also|you only|you don't|will need|would need|try|trying|sure you are|\
     sure you're|sure you have|sure you've|sure you did*|sure it|sure that's|sure the|sure there|\
     sure x|^if you|^if your|^if it|^if the|^if that|^if this|^if there|^if not|^if so|\
     ^otherwise|^or|in your case|to fix|to get|to make it|to work|workaround|install*|\
     reboot*|enable*|compil*",
);
/// What explains how a program behaves.
static EXPLAINS: Cues = Cues::new(
    "because|since|which|that's|it's|there's|there are|there is|means|would|will|won't|\
     able to|of course|actually|basically|technically|though|however|^well|^then|^no idea|afai*|\
     iirc|i e|e g|^x|type|types|trait*|struct*|lifetime*|pointer*|reference|borrow*|closure*|\
     argument*|parameter*|return*|call$|method*|implement*|memory|syntax|extension*|\
     kernel|driver*|they|them|really|too much|a lot|some|something|somewhere|stuff",
);
static OUR_WAY: Cues = Cues::new(
    "we use|we agreed|we decided|our|rule|policy|convention|norm|you should never|new code",
);
/// What will happen by itself.
static FORECASTS: Cues =
    Cues::new("we will support|we will have|should be much|never need|be valid|be easy");

/// `is_help`: its message is a reply to one person, or a long explanation.
pub fn in_chat(s: &Sentence, is_help: bool) -> Strength {
    let form = form_of(s);
    let is_doubtful = match form {
        Some(Form::Announced) => s.has(&FORECASTS) && !s.has(&PROCESS),
        _ if holds_norm(s) => s.words > MAX_WORDS + 10,
        None => return Strength::None,
        _ if s.words > MAX_WORDS || is_tip(s, is_help) => true,
        Some(Form::Universal | Form::Practice) => {
            !s.has(&PROCESS) && (explains(s) || s.has(&FORECASTS))
        }
        Some(Form::Request) => s.has(&ADVICE) || s.has(&HELPS) || !s.has(&PROCESS) && explains(s),
        Some(Form::Duty) => is_doubtful_duty(s),
    };
    Strength::of(true, is_doubtful)
}

fn holds_norm(s: &Sentence) -> bool {
    may_state_norm(s) && !is_unsure(s) && (is_norm(s) || s.parts().any(|part| is_norm(&part)))
}

fn is_norm(s: &Sentence) -> bool {
    let is_open = s.words >= 3 && !is_unsure(s) && !s.has(&ONE_OFF) && !s.has(&PAST);
    is_open && (!s.has(&SPEAKER) || s.has(&SPEAKER_ASKS)) && (states_norm(s) || is_general(s))
}

/// Said in passing, and neither about the team's own work nor insisted on.
fn is_tip(s: &Sentence, is_help: bool) -> bool {
    let is_in_passing = is_help || s.written.starts_with(char::is_lowercase);
    let is_insisted = s.is_polite() || s.is_repeat || s.has(&REMINDS) || s.has(&OUR_WAY);
    is_in_passing && !is_insisted && !is_of_the_team(s)
}

fn explains(s: &Sentence) -> bool {
    let continues = ["but ", "so ", "and "].iter().any(|it| s.written.starts_with(it));
    continues || s.has(&EXPLAINS)
}

fn is_doubtful_duty(s: &Sentence) -> bool {
    // "We need to …" and "we should …" plan or propose.
    static PLANS: Cues = Cues::new("we need|we should|we have to|we must|we also|we really");
    static PEOPLE: Cues = Cues::new("everyone|everybody|anyone|nobody|no one|whoever|team*|staff");
    let is_loose = !s.has(&MUST) && !s.has(&BANS) && !s.has(&EVERYONE) && !s.has(&PROCESS);
    let expects = s.folded.split_once(" should").is_some_and(|(_, after)| is_expectation(after));
    s.has(&ADVICE)
        || s.has(&PLANS)
        || explains(s)
        || is_loose
        || expects && !s.has(&EVERYONE)
        || s.has(&FORECASTS)
        || !s.has(&WORK) && !s.has(&PROCESS) && !s.has(&BANS) && !s.has(&PEOPLE)
}
