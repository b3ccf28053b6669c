//! The ways in which English chat says how people work together, mostly in passing.

use super::{forms::*, general::is_expectation, team::*, words::*};
use crate::rules::sentence::{Sentence, first_word, last_clause};
use crate::text::Cues;

static ETIQUETTE: Cues = Cues::new(
    "use|ask|post|provide|file|report|keep|send|put|raise|open|submit|include|follow|discuss|\
     direct|take|write|sign|squash|mention|paste|ping|tag|stay|create|reply|dm|pm|message|spam|\
     flood|cross|stick|prefix|reference|link|attach|avoid|refrain|limit|rebase|assign|repeat|\
     update|leave|search|tell|add|check with|comment|close",
);
static CLASSES: Cues = Cues::new(
    "questions|prs|pull requests|commits|commit messages|tickets|issues|bugs|patches|changes|\
     reports|requests|discussions|messages|people|anyone|everyone|maintainers|logs|tests",
);
static AT_HAND: Cues = Cues::new(
    "this|these|those|that$|it|me|my|us know|here's|above|below|following|address|the link|\
     your name|your vote|your feedback|your thoughts|if you have|if you need|if you want|\
     if you are|if you're|if you'd|if anyone|interested|feel free",
);
static WHEN: Cues = Cues::new(
    "^when you|^whenever you|^when *ing|^when submitting|^when opening|^when creating|\
     ^when filing|^when reporting|^when raising|^when merging|^when asking|^when posting|\
     ^before you|^before submitting|^before opening|^before merging|^before raising|^every time",
);

static PARTY: Cues =
    Cues::new("we|you|i|it|this|they|there|he|she|which|these|those|my|his|her|their");

/// Whether it has any word that a norm turns on. Most chat has none, and is spared the tests.
pub fn may_state_norm(s: &Sentence) -> bool {
    static TELLING: Cues = Cues::with(
        "^if you|^for|first|ask|question*|problem|language|english|accept|practice|rule|guide*|\
         policy|wiki|meeting|agenda|help|postponed|convention*|consensus|imports|queries|\
         branch name*|don't use|do not use|never use|shouldn't|should not|must not",
        &[&PROCESS, &VENUES, &CLASSES, &WHEN, &DONT, &REMINDS],
    );
    s.has(&TELLING) || s.is_repeat || s.written.contains('#') || s.is_polite()
}

pub fn states_norm(s: &Sentence) -> bool {
    is_etiquette(s)
        || is_requirement(s)
        || is_procedure(s)
        || is_duty_of_process(s)
        || is_custom(s)
        || is_permission(s)
        || is_standing_order(s)
        || is_ban(s)
        || is_placement(s)
        || is_gate(s)
        || is_named_custom(s)
        || is_terse(s)
}

/// "Please search the tracker before filing a bug", "if you take a ticket, say so on it".
fn is_standing_order(s: &Sentence) -> bool {
    static OCCASION: Cues = Cues::new(
        "when you|whenever|before you|before filing|before opening|before asking|before posting|\
         before submitting|before merging|before raising|before starting|before pushing|\
         ^if you find|^if you are working|^if you work|^if you take|^if you open|^if you submit|\
         instead of|up to date|first and|your tickets|your prs|your commits|your patches|\
         for that$|discussion*",
    );
    static NOT_AN_OCCASION: Cues =
        Cues::new("re done|are done|re ready|are ready|are free|get back|offline|after the|me");
    static LEAD_IN: Cues = Cues::new("^let's keep|^you should");
    let orders = |clause: String| {
        let led = LEAD_IN.splits(&clause).next().map(|(_, after)| after);
        let is_order = led.is_some_and(|it| clause.contains(" keep ") || opens_with_act(it))
            || ETIQUETTE.opens(&clause[2..]) && (s.is_polite() || s.folded.starts_with(" , if "));
        is_order && !clause.contains(" this ")
    };
    is_of_the_team(s) && s.has(&OCCASION) && !s.has(&NOT_AN_OCCASION) && s.clauses().any(orders)
}

/// "Please don't share keys here, it is public": the reason may point at things, the ban may not.
fn is_ban(s: &Sentence) -> bool {
    static BANNING: Cues = Cues::with("not ok to|not okay to|not acceptable to", &[&DONT]);
    static STOPPING: Cues = Cues::new("^stop|please stop|^no");
    static ONE: Cues = Cues::new("this|that|these|those|it|me|my|the|them");
    let bans = |(before, act): (&str, &str)| {
        let act = act.split(" who ").next().unwrap_or(act);
        let is_act = (may_be_act(act) || VERBS.opens(act)) && !CHAT.opens(act);
        let is_conduct = PROCESS.is_in(act) || VENUES.is_in(act) || CLASSES.is_in(act);
        let is_here = s.is_polite() && act.ends_with(" here . ");
        is_act && (is_conduct || is_here) && !ONE.is_in(act) && !before.contains(" we ")
    };
    let stops = |(_, act): (&str, &str)| {
        let is_conduct = PROCESS.is_in(act) && s.is_polite() || VENUES.is_in(act);
        first_word(act).ends_with("ing") && is_conduct
    };
    let forbids = |it: String| BANNING.splits(&it).any(bans) || STOPPING.splits(&it).any(stops);
    !names_by_number(s) && s.clauses().any(forbids)
}

/// "Feature requests belong on the forum", "fixes land in trunk first".
fn is_placement(s: &Sentence) -> bool {
    static GO: Cues = Cues::new("go to|go in|go into|go on|belong|land in|land on|happen on");
    let places = |(before, after): (&str, &str)| {
        let subject = last_clause(before);
        let is_short = subject.split(' ').count() <= 6;
        let is_place = names_venue(s) || after.contains(" first ");
        is_short && is_generic(subject) && !PARTY.is_in(subject) && is_place
    };
    GO.splits(&s.folded).any(places)
}

/// "A PR is merged only when it is green", "we wait three days before closing a vote".
fn is_gate(s: &Sentence) -> bool {
    static GATE: Cues = Cues::new(
        "only when|only after|only once|only if|before anything|before any|before a|\
         before merging|before closing|need an exception|needs an exception|must disclose",
    );
    static PLANS: Cues = Cues::new("we need to|we should|we have to|we can|we could|will|let's");
    s.has(&PROCESS) && s.has(&GATE) && !s.has(&PLANS) && !points(s)
}

/// "The usual practice is to announce it first", "small PRs are preferred".
fn is_named_custom(s: &Sentence) -> bool {
    static NAMED: Cues = Cues::new(
        "general rule is|usual practice|common practice|practice here|our guidelines|\
         guide requires|guidelines require|policy requires",
    );
    static PREFERRED: Cues = Cues::new("we prefer|are preferred|is preferred|best practice");
    s.has(&NAMED) || s.has(&PREFERRED) && is_of_the_team(s) && !points(s)
}

/// "One PR per ticket", "no wildcard imports please", "English only here".
fn is_terse(s: &Sentence) -> bool {
    static ONE_EACH: Cues = Cues::new("^one|want one");
    let is_one_each = s.has(&ONE_EACH)
        && (s.folded.contains(" per ") && s.has(&PROCESS)
            || s.folded.contains(" at a time ") && s.is_polite());
    let is_refusal = s.folded.starts_with(" , no ") && !s.folded.starts_with(" , no , ");
    let restricts = is_refusal && !s.has(&NO_NEWS) || s.folded.contains(" english only ");
    s.words <= 8 && (is_one_each || restricts && s.is_polite())
}

/// "Please use a pastebin", "don't ping people directly", "please make sure your commits are signed".
fn is_etiquette(s: &Sentence) -> bool {
    static OPENINGS: Cues =
        Cues::new("^let us|^let's|^don't|^dont|^do not|^try to|^try not to|^remember to|^always");
    static JUST_ASK: Cues = Cues::new(
        "^just ask^|to ask to ask|don't ask to ask|don't ask if|^ask your question*|state your question|\
         state your actual|state your problem|repeat your question|speak english|watch your language|\
         use a pastebin|use pastebin|don't flood|don't spam|do not spam|don't shout",
    );
    let is_asked = s.is_polite() || s.is_repeat || s.has(&REMINDS) || s.has(&DONT);
    let is_request = |clause: String| {
        // "Looks good but please make sure …"
        let clause =
            clause.split_once(" please ").map_or(clause.clone(), |(_, it)| format!(" , {it}"));
        let opened = OPENINGS.splits(&clause).next().map(|(_, after)| after);
        let order = opened.unwrap_or(&clause[2..]);
        let is_general = VENUES.is_in(order) || CLASSES.is_in(order) && !order.contains(" the ");
        let is_choice = order.starts_with(" use ") && (order.contains(" not ") || s.has(&CONTRAST));
        let is_review_note = MAKE_SURE.is_in(&clause) && s.is_polite() && PROCESS.is_in(&clause);
        (ETIQUETTE.opens(order) && (is_general || is_choice) || is_review_note)
            && (!AT_HAND.is_in(&clause) || HERE.is_in(&clause))
    };
    s.has(&JUST_ASK) || is_asked && !s.folded.starts_with(" , if ") && s.clauses().any(is_request)
}

/// "When you merge, do not rebase", "if you update the schema, you must update the diagram too".
fn is_procedure(s: &Sentence) -> bool {
    static CHANGES: Cues = Cues::new(
        "^if you update|^if you change|^if you add|^if you touch|^if you modify|^if you break|\
         ^if you remove|^if you upload",
    );
    let is_order = |clause: String| {
        may_be_act(&clause[2..])
            && !object_of(&clause[2..]).starts_with('.')
            && !PARTY.opens(&clause[2..])
    };
    let orders = s.clauses().skip(1).any(is_order) || s.has(&DONT) || s.has(&MUST);
    orders
        && !s.has(&HELPS)
        && (s.has(&WHEN) && (s.has(&WORK) || s.has(&PROCESS)) || s.has(&CHANGES))
        && !s.folded.contains(" this ")
}

/// "Patches should go to the list", "once it is drafted the spec should be moved to Review".
fn is_duty_of_process(s: &Sentence) -> bool {
    static DUTY: Cues = Cues::new(
        "should|shouldn't|must|need to be|needs to be|have to|has to|supposed to|\
         are required|go to|go through|goes through|belong",
    );
    static STANDING: Cues = Cues::new("^once|^when|^before|^after|should just|should only|who");
    static PARTS: Cues = Cues::new("title|message|description");
    DUTY.splits(&s.folded).any(|(before, after)| {
        let subject = last_clause(before);
        let is_any = is_generic(subject) && !subject.contains(" the ") || PARTS.is_in(subject);
        let is_standing = is_any || s.has(&STANDING);
        let is_process =
            PROCESS.is_in(subject) || PROCESS.is_in(after) && subject.contains(" who ");
        is_process && is_standing && !PARTY.is_in(subject) && !is_expectation(after) && !points(s)
    })
}

/// "You need to open a ticket before raising a PR", "you have to sign your commits".
fn is_requirement(s: &Sentence) -> bool {
    static YOU: Cues = Cues::new(
        "you need to|you have to|you must|you should|you are expected to|recommend always",
    );
    static ALWAYS: Cues =
        Cues::new("before|first$|every|each|always|your commits|your prs|your patches");
    let requires =
        |(_, act): (&str, &str)| PROCESS.is_in(act) && ALWAYS.is_in(act) && !GUESSES.opens(act);
    YOU.splits(&s.folded).any(requires) && !points(s) && !s.folded.starts_with(" , if ")
}

/// "We don't merge without a review", "we usually discuss that on the list", "this channel is for …".
fn is_custom(s: &Sentence) -> bool {
    static WE: Cues = Cues::new(
        "we usually|we generally|we normally|we typically|we don't|we do not|we never|we only|\
         we always|we prefer to|we try to|we require|we follow|we use",
    );
    static REFUSES: Cues =
        Cues::new("^we cannot accept|^we can't accept|^we won't accept|^we will not accept");
    static PURPOSE: Cues =
        Cues::new("channel is for|channel is about|channel is only|channel is not for");
    let practises = WE.splits(&s.folded).any(|(before, after)| {
        let names_act = opens_with_act(after)
            || after.starts_with(" backport ")
            || VENUES.is_in(after) && first_word(after) != "have";
        last_clause(before) == " , " && names_act && (PROCESS.is_in(after) || VENUES.is_in(after))
    });
    let corrects = s.has(&DONT) && s.folded.contains(" , we use ");
    (practises || corrects || s.has(&REFUSES)) && !points(s) || s.has(&PURPOSE)
}

/// "You cannot assign tickets until you are a committer."
fn is_permission(s: &Sentence) -> bool {
    static MAY_NOT: Cues = Cues::new("you cannot|you can't|you may not|you can only|^only");
    static UNTIL: Cues = Cues::new("until|unless|without|can|may|after");
    s.has(&PROCESS) && MAY_NOT.splits(&s.folded).any(|(_, after)| UNTIL.is_in(after)) && !points(s)
}
