//! Norms by their parts: something is directed, for every case, in the team's own work.

use super::{
    forms::{may_be_act, names_by_number, object_of, opens_with_act},
    statements::is_plural,
    team::{HELPS, PROCESS, is_of_the_team, names_venue},
    words::*,
};
use crate::rules::sentence::{Sentence, first_word, last_clause};
use crate::text::Cues;

/// What makes a sentence hold for every case.
static ANY_CASE: Cues = Cues::new(
    "^if a|^if an|^when a|^when an|^once a|^whenever|^if you can't make|^if you cannot attend|\
     anyone who|everyone who|whoever|next time|in general|for future|as a general|each week|\
     every week|for anything|^always|^never|we normally|we usually|we generally|before pushing|\
     before merging|before committing|before submitting|before opening|to work on a|for every|\
     for each|^anything|but anything|when asking|when reporting|when filing|^if you postpone|\
     ^if you close|^if you fix|^if you review|^people should|^everyone|in the pr title|\
     in the commit message|should always|should never|^if you are going to use|\
     ^if you want to make a|^let's not add any|everything else",
);
static DUTIES: Cues = Cues::new(
    "should|shouldn't|must|have to|has to|need to|needs to|are expected to|is expected to",
);
static WISHES: Cues = Cues::new(
    "we want|we expect|we require|we ask|we normally expect|we usually expect|\
     we generally expect|we generally want|we need a|it's better to create|it is better to create",
);
static IS_DONE: Cues = Cues::new("are|get|will not be|won't be|are only|are not|are never");
static HANDLED: Cues = Cues::new(
    "closed|merged|reviewed|deferred|postponed|accepted|rejected|made|approved|reverted|squashed|\
     backported|assigned|tracked|discussed|ignored",
);
/// When or where it is done.
static TERMS: Cues =
    Cues::new("after|without|unless|until|only|not|won't|aren't|never|on the list|by the freeze");
static NEAR_THE_WORK: Cues =
    Cues::new("to the wiki$|changes|make the meeting|the agenda|for help|postponed");
static THIS_CASE: Cues = Cues::new("this|these|those|me|my|that$|that one|here's");

pub fn is_general(s: &Sentence) -> bool {
    let is_for_any_case = s.has(&ANY_CASE) && directs(s);
    let is_about_work = is_of_the_team(s) || s.has(&ANY_CASE) && s.has(&NEAR_THE_WORK);
    states_a_way(s)
        || sets_a_format(s)
        || routes(s)
        || refrains(s)
        || is_about_work
            && !(names_by_number(s) || s.has(&HELPS))
            && (says_where(s) || !s.has(&THIS_CASE) && (is_for_any_case || speaks_of_a_kind(s)))
}

/// "The list is the right place for …", "it is required to sign …", "we do not allow …".
fn states_a_way(s: &Sentence) -> bool {
    static PLACES: Cues = Cues::new(
        "right place for|right place to|official place|best place to|best place for|proper place|\
         correct place|appropriate place|preferred way|preferred channel|official way",
    );
    static DEMANDS: Cues = Cues::new(
        "it is required|it's required|it is important|it's important|it is recommended|\
         it's recommended|it is mandatory|it is expected|we follow|we are following|we try to avoid|\
         we do not allow|we don't allow|we don't want|we do not want|we keep|we are using the|\
         ^follow the|^let's try to keep|^let's keep",
    );
    static CUSTOMS: Cues = Cues::new(
        "commits|commit messages|prs|pull requests|each pr|every pr|per pr|patches|tickets|\
         convention*|style guide|guidelines|lazy consensus|imports|queries|on the dev list|\
         on the mailing list|on the list",
    );
    let demands = |(_, what): (&str, &str)| CUSTOMS.is_in(what) && !THIS_CASE.is_in(what);
    s.has(&PLACES) && is_of_the_team(s) || DEMANDS.splits(&s.folded).any(demands)
}

/// "Make sure the commit message names the ticket": these are written anew for every change.
fn sets_a_format(s: &Sentence) -> bool {
    static PARTS: Cues = Cues::new(
        "pr title*|title of the pr|title of your pr|commit message*|commit title*|name the pr|\
         name your pr|branch name*",
    );
    static DEMANDS: Cues = Cues::new("make sure|ensure|should|must|has to|needs to|follow|prefix");
    static SIGNING: Cues = Cues::new("^sign the commit*|^sign your commit*|^sign off your");
    s.has(&PARTS) && s.has(&DEMANDS) || s.has(&SIGNING)
}

/// "For questions about hosting, please go to …"
fn routes(s: &Sentence) -> bool {
    static TOPICS: Cues = Cues::new(
        "^for chat*|^for discussi*|^for questions|^for support|^for bug*|^for issues|\
         ^for technical|^for general|^for anything",
    );
    static SENDS: Cues = Cues::new("^go to|^use|^head to|^head over|^ask in|^ask on|^post in");
    s.has(&TOPICS) && s.has(&SENDS)
}

/// "We don't use release candidates", "we shouldn't cut a build unless …".
fn refrains(s: &Sentence) -> bool {
    static UNUSED: Cues = Cues::new("^we don't use|^we do not use|^we never use");
    static ONE: Cues = Cues::new("the|that|this|those|it|them|any|a|an");
    static OUGHT_NOT: Cues = Cues::new("shouldn't|should not|must not");
    static UNLESS: Cues = Cues::new("unless|without|if there|until");
    let is_ours = |(before, _)| last_clause(before).starts_with(" , we ");
    UNUSED.splits(&s.folded).any(|(_, what)| !ONE.opens(what))
        || s.has(&UNLESS) && OUGHT_NOT.splits(&s.folded).any(is_ours) && !s.has(&THIS_CASE)
}

/// After "should": "be green", "be fewer", but not "be reviewed" or "be small".
pub fn is_expectation(after: &str) -> bool {
    static DEMANDED: Cues = Cues::new(
        "small|short|atomic|focused|clear|descriptive|public|self|backward*|in|on|at|under|up to|\
         as|no|part|present|separate|sent|made|kept|written|done|run|built|put|set|cut|split|held",
    );
    let state = after.strip_prefix(" be").filter(|it| it.starts_with(' '));
    let is_demanded = |state: &str| {
        let word = first_word(state);
        word.ends_with("ed") || word.ends_with("ly") || DEMANDED.opens(state)
    };
    GUESSES.opens(after) || state.is_some_and(|state| !is_demanded(state))
}

fn directs(s: &Sentence) -> bool {
    static OPENINGS: Cues = Cues::new(
        "^always|^never|^next time|^next time please|^don't|^do not|^in general|^make sure to|^let's not",
    );
    let orders = |clause: String| {
        let opened = OPENINGS.splits(&clause).last().map(|(_, after)| after);
        let order = opened.unwrap_or(&clause[2..]);
        let is_verb = opens_with_act(order) || opened.is_some() && may_be_act(order);
        is_verb && !object_of(order).starts_with('.')
    };
    let binds = DUTIES.splits(&s.folded).any(|(before, after)| {
        (!before.ends_with(" we ") || ALWAYS.is_in(&format!(" ,{after}"))) && !is_expectation(after)
    });
    binds || s.has(&WISHES) || s.clauses().any(orders)
}

/// "Questions about the app should go to …", "stale PRs are closed after a month".
fn speaks_of_a_kind(s: &Sentence) -> bool {
    let binds = |(before, after)| is_kind(last_clause(before)) && !is_expectation(after);
    let is_done = |(before, after): (&str, &str)| {
        HANDLED.opens(after) && is_kind(last_clause(before)) && s.has(&TERMS)
    };
    DUTIES.splits(&s.folded).any(binds) || IS_DONE.splits(&s.folded).any(is_done)
}

/// A bare plural of the team's work, with at most two words before it.
fn is_kind(subject: &str) -> bool {
    static SOME: Cues =
        Cues::new("the|some|two|three|both|few|many|most|other|our|your|their|we|you|they|it");
    static KINDS: Cues = Cues::with("fixes|changes|requests|people", &[&PROCESS]);
    let words = subject.split(' ').skip(2).take(3).map(|word| format!(" {word} "));
    let mut opening = words.take_while(|word| !SOME.is_in(word));
    opening.any(|word| is_plural(word.trim()) && KINDS.is_in(&word))
}

/// "That should be discussed on the list", "please keep it in the channel": one case teaches all.
fn says_where(s: &Sentence) -> bool {
    static BELONGS: Cues = Cues::new(
        "should be discussed|must be discussed|should be asked|should be reported|keep it in|\
         keep it on|keep this in|keep this on|wrong channel|not the right channel|not the place for|\
         the official channel",
    );
    s.has(&BELONGS) && names_venue(s)
}
