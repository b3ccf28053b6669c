//! Rules in what people write to agents, in English. Nearly every sentence there is an order, so
//! the question is whether it is about the task at hand ("the footer") or about all of a kind
//! ("commit messages").

use super::{forms::*, statements::*, words::*};
use crate::rules::{
    sentence::{Sentence, first_word},
    strength::Strength,
};
use crate::{text::Cues, tools};

static THIS_TASK: Cues = Cues::new(
    "for this|on this one|in this pr|in this case|in this ticket|this one|this time|this once|\
     for now|right now|yet|today|tonight|tomorrow|this week|for the moment|until i|\
     until we|until monday|until friday|any more|by friday|by monday|on friday|on monday|temporar*",
);
static FOR_ALL_TASKS: Cues = Cues::new(
    "from now on|from here on|going forward|moving forward|in future|in the future|for future|\
     future reference|next time|any time|anytime|every time|each time|whenever|by default|\
     as a rule|general rule|in general|in this repo*|in this project|in this codebase|on this project|\
     on this team|in our code*|in our repo*|around here|new code|off limits|house style|\
     our convention|our standard|the convention|no exceptions|ever$|^always$|before every|before each|\
     ^if a|^if an|^when a|^when an|if you ever|in doubt|you're unsure|you're not sure|\
     after every|after each|on every|with every|in every|for every",
);
static THIS_ONCE: Cues = Cues::new("you're done|you get stuck");
static ON_CHANGE: Cues =
    Cues::new("you change a|you change an|you add a|you add an|you touch|you change any");
static AFTERTHOUGHT: Cues = Cues::new("here$|too$|as well$");
static PERMISSION: Cues = Cues::new("when i|if i|unless");
static DEFINITE: Cues = Cues::new("the|that|your|my|both|all");
/// Verbs that say how work is done, where "fix", "move" or "add" say what to do.
static MANNERS: Cues = Cues::new(
    "use|keep|write|put|name|prefix|ask|link|squash|rebase|sign|pin|log|mention|include|post|\
     leave|follow|stick|store|format|cite|reply|answer|respond|report|prefer|treat|tag|reference|\
     spell|indent|quote|state|end|start|commit|work|branch|default",
);
static LEAD_INS: Cues = Cues::new(
    "told you to|asked you to|tell you to|said to|i'd rather you|i would rather you|\
     i'd prefer you|i prefer that you|i want you to|i need you to|i'd like you to|i expect you to|\
     you need to|you have to|you must|you should|you're supposed to|^remember to|^make sure to|\
     ^make sure you|^be sure to|^next time|^going forward|^from now on|^in future|^only",
);
static FORBIDS: Cues = Cues::new(
    "^don't|^dont|^do not|^avoid|^stop|you stop|you please stop|you please not|^quit|^no more|you not to|you shouldn't|you should not|\
     you must not|you may not|not allowed to|not supposed to|i don't want you",
);

pub fn to_agent(s: &Sentence, follows_reproach: bool) -> Strength {
    static UNSURE: Cues = Cues::new(
        "maybe|probably|perhaps|might|not sure|wonder*|i guess|used to|apparently|seems|i always|\
         i never",
    );
    let is_for_all = s.has(&FOR_ALL_TASKS);
    if s.words < 2 || s.has(&UNSURE) || s.has(&THIS_TASK) && !is_for_all {
        return Strength::None;
    }
    let is_repeat = follows_reproach
        || s.is_repeat
        || s.folded.contains(" told you ")
        || s.folded.contains(" tell you ")
        || s.has(&REMINDS);
    let clauses = s.clauses().map(|it| judge_clause(s, &it, is_for_all, is_repeat));
    let by_form = match form_of(s) {
        Some(Form::Announced | Form::Universal | Form::Practice) => {
            Strength::of(true, s.has(&PRODUCT) && s.has(&DUTY_ALWAYS))
        }
        Some(Form::Duty) => {
            let is_about_one = s.folded.starts_with(" , the ") || s.has(&AFTERTHOUGHT);
            Strength::of(true, s.has(&PRODUCT) || points(s) || is_about_one)
        }
        Some(Form::Request) => Strength::Weak,
        None => Strength::of(is_maxim(s), false),
    };
    clauses.fold(by_form, Strength::max)
}

/// "Why do you keep reformatting files?" What follows it says what to do, but not about what.
pub fn complains(s: &Sentence) -> bool {
    static HABIT: Cues = Cues::new("you keep|you always");
    s.has(&HABIT)
}

fn judge_clause(s: &Sentence, clause: &str, is_for_all: bool, is_repeat: bool) -> Strength {
    static ALWAYS_HERE: Cues = Cues::new(
        "^always|^never|you always please|you please always|you to always|you to never|to never",
    );
    if ALWAYS_HERE.splits(clause).any(|(_, after)| may_be_act(after) || opens_with_act(after)) {
        return Strength::Strong;
    }
    if let Some((_, act)) = FORBIDS.splits(clause).last() {
        return judge_ban(s, act, is_for_all || is_repeat);
    }
    let led = LEAD_INS.splits(clause).last().map(|(_, after)| after);
    let order = led.unwrap_or(&clause[2..]);
    // Any verb will do in "reproduce a bug before fixing it".
    let is_order = VERBS.opens(order) || may_be_act(order) && before_any(order).is_some();
    if is_order && !object_of(order).starts_with('.') && !is_statement(order) {
        let prefers = clause.contains(" rather you ") || clause.contains(" prefer ");
        return judge_order(s, order, is_for_all, is_repeat || prefers);
    }
    let is_rule = is_our_way(clause) || is_about_a_kind(clause) || excludes(s, clause, is_repeat);
    Strength::of(is_rule || is_for_all && directs(clause), false)
}

/// "Test coverage is fine": the first word is a noun after all.
fn is_statement(order: &str) -> bool {
    static FINITE: Cues = Cues::new(
        "is|are|was|were|looks|failed|fails|passed|passes|has|works|should|must|need|needs|go|goes",
    );
    let mut words = order.split(' ').skip(2).take(2);
    words.any(|word| FINITE.is_in(&format!(" {word} ")))
}

/// `act` follows "don't", "stop" or "avoid".
fn judge_ban(s: &Sentence, act: &str, is_standing: bool) -> Strength {
    let act = act.strip_prefix(" to").filter(|it| it.starts_with(' ')).unwrap_or(act);
    let is_habit = first_word(act).ends_with("ing");
    if CHAT.opens(act) || !(is_habit || may_be_act(act) || opens_with_act(act) || s.has(&AVOID)) {
        return Strength::None;
    }
    let object = object_of(act);
    let is_one = ["the", "that", "your", "my", "a", "an"].contains(&first_word(object));
    let has_occasion = OCCASIONS.is_in(act) || before_any(act).is_some();
    let is_general = is_standing || has_occasion || !is_one || ends_in_plural(act);
    let is_at_hand = THIS.is_in(act) && !is_standing && !has_occasion && !HERE.is_in(act)
        || act.contains(" else ")
        || object.starts_with('.')
        || ["it", "this", "that"].contains(&first_word(object));
    Strength::of(!is_at_hand, !is_general && !is_habit)
}

fn judge_order(s: &Sentence, order: &str, is_for_all: bool, is_insistent: bool) -> Strength {
    if is_for_all {
        return Strength::Strong;
    }
    let object = format!(" {}", object_of(order));
    let has_occasion = OCCASIONS.is_in(&s.folded) && !s.folded.contains(" if you can ")
        || before_any(order).is_some();
    // In "test a change before committing it" or "… when I ask for it", "it" is any case.
    let permitted = || Some(PERMISSION.splits(order).next()?.0);
    let order = before_any(order).or_else(permitted).unwrap_or(order);
    // "Let me know when you're done" is about the end of this task.
    let is_this_once = s.has(&THIS_ONCE);
    if THIS.is_in(order) && !HERE.is_in(order) && !(has_occasion && order.contains(" here "))
        || is_this_once && !is_insistent
    {
        return Strength::None;
    }
    let names_kind = names_a_kind(&object);
    let is_manner = MANNERS.opens(order);
    let is_choice = (s.has(&CONTRAST) || order.contains(" not ") || order.contains(" over "))
        && !s.folded.ends_with(" instead . ")
        && !DEFINITE.opens(&object)
        && !object.starts_with(" a ");
    let names_tool = tools::names().any(|it| it.eq_ignore_ascii_case(first_word(&object)));
    let is_of_any = before_any(&s.folded).is_some() && !DEFINITE.is_in(order);
    let is_rule = has_occasion
        && (is_manner || is_routine(order) || is_of_any || ON_CHANGE.is_in(&s.folded))
        || s.folded.starts_with(" , only ") && !DEFINITE.opens(&object)
        || is_manner && (names_kind || is_choice || names_tool)
        || is_insistent && (is_manner || is_routine(order) || !DEFINITE.is_in(order));
    Strength::of(is_rule || is_manner && !DEFINITE.opens(&object) || has_occasion, !is_rule)
}

/// What stands before "before pushing" or the like.
fn before_any(text: &str) -> Option<&str> {
    let (order, occasion) = text.split_at(text.find(" before ")? + 1);
    let act = first_word(&occasion["before".len()..]);
    (act.ends_with("ing") && !["continuing", "proceeding", "anything"].contains(&act))
        .then_some(order)
}

/// What is done on every task.
fn is_routine(order: &str) -> bool {
    static ROUTINES: Cues = Cues::new(
        "run|check with|add a test|add tests|\
         test|lint|read|tell|let me know|open a|get|attach|pull|wait for|say|document",
    );
    ROUTINES.opens(order)
}

/// "commit messages short", "your status updates", "dates in UTC", but not "the tests".
fn names_a_kind(object: &str) -> bool {
    let head = object.split(' ').skip(1).take_while(|word| !is_link_word(word)).take(4);
    let is_amount = first_word(object).starts_with(char::is_numeric);
    let is_bare = !is_amount && !DEFINITE.opens(object) || object.starts_with(" your ");
    let says_how = object.split(' ').count() > 4 && !object.contains(" for the ");
    let kind = object.split_once(" for ").map(|(_, kind)| format!(" {kind}"));
    is_bare && says_how && head.into_iter().any(is_plural)
        || kind.is_some_and(|kind| {
            !DEFINITE.opens(&kind) && !kind.starts_with(" a ") && !kind.starts_with(" now ")
        })
}

fn is_link_word(word: &str) -> bool {
    ["in", "to", "for", "of", "on", "with", "and", "as", "from", "the", "a", "."].contains(&word)
}
