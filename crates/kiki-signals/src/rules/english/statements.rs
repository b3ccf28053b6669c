//! Corrections that are no order: they say how things are done here.

use super::{forms::*, words::*};
use crate::rules::sentence::{Sentence, first_word, last_clause};
use crate::text::Cues;

/// What makes an order apply to every occasion.
pub static OCCASIONS: Cues = Cues::new(
    "before you push|before you commit|before you open|before you merge|before you mark|\
     before you close|before you start|before you add|before you delete|before every|\
     before each|before any|after every|after each|when you|if you|in every|on every|with every|\
     for every|to every|in each|unless|without asking|without checking|without my|\
     without approval|without a|without running|without telling|by hand|manually|directly|\
     yourself|your own|to main|to master|per",
);
pub static THIS: Cues = Cues::new(
    "this|these|those|that$|that one|it|them|here|in there|from there|there$|you added|you just|your last",
);
/// Subjects of what the product should do, which is the task and no rule.
pub static PRODUCT: Cues = Cues::new(
    "user|users|admins|customers|visitors|guests|button*|page|pages|modal*|rows|results|items|\
     fields|prices|emails|orders|icons|links|images|numbers|totals|columns|filters",
);

pub fn is_plural(word: &str) -> bool {
    let is_other =
        ["this", "its", "is", "was", "has", "as", "us", "does", "status", "yes"].contains(&word);
    word.len() > 2 && word.ends_with('s') && !word.ends_with("ss") && !is_other
}

pub fn ends_in_plural(text: &str) -> bool {
    text.split(' ').rfind(|word| word.len() > 1).is_some_and(is_plural)
}

/// "We squash on merge", "we don't use an ORM", "I prefer small commits".
pub fn is_our_way(clause: &str) -> bool {
    static WE: Cues = Cues::new(
        "^we|^here we|repo we|project we|team we|^we don't|^we do not|^we never|^we always|\
         ^we only|^we no longer|^we dont|^this repo uses|^this project uses|^our",
    );
    static TASTE: Cues = Cues::new("^i prefer|^we prefer|^this repo uses|^this project uses");
    static AT_HAND: Cues =
        Cues::new("this|these|those|it|them|that$|use that|use those|option|the first|the second");
    let acts = |(_, after): (&str, &str)| {
        let is_news = ["be", "get", "go", "read", "put", "set", "cut", "let", "split", "do"];
        opens_with_act(after)
            && !is_news.contains(&first_word(after))
            && !clause.starts_with(" , our")
    };
    let rest = clause.replace(" this repo ", " ").replace(" this project ", " ");
    (WE.splits(clause).any(acts) || TASTE.is_in(clause)) && !AT_HAND.is_in(&rest)
}

/// "Tests live next to their file", "every fix needs a test", "branch names start with the id".
pub fn is_about_a_kind(clause: &str) -> bool {
    static PREDICATES: Cues = Cues::new(
        "go in|go at|go on|go next|go first|come first|go into|go to|go under|go through|goes in|goes through|live in|live next|\
         live under|lives in|belong|belongs|stay|come from|start with|end with|use|follow|get a|\
         get their|need|needs|must|should|have to|has to|are always|are never|are not|aren't|\
         are written|are stored|are kept|are named|are in|are for|is always|is never|always|never|don't|do not|\
         shouldn't|can't|may not",
    );
    // These say where a thing is kept, so "business logic" is a kind too.
    static PLACES: Cues = Cues::new(
        "goes in|goes through|lives in|belongs|doesn't belong|must be|is always|is never",
    );
    static SOME: Cues =
        Cues::new("i|we|you|some|two|three|both|other|my|only|your|if|when|still|thanks|looks");
    static STATES: Cues = Cues::new(
        "work*|pass*|fail*|run|running|load*|show*|match*|look*|seem*|be able|compile|exist|\
         updating|green|finish*|got|ran|progress",
    );
    PREDICATES.splits(clause).any(|(before, after)| {
        let subject = last_clause(before);
        let is_mass = subject.len() > 3 && PLACES.is_in(clause);
        let is_kind =
            (is_generic(subject) || is_mass) && !PARTICULAR.is_in(subject) && !SOME.is_in(subject);
        let is_short = subject.split(' ').count() <= 10;
        let is_product =
            PRODUCT.is_in(clause) && (PRODUCT.is_in(subject) || after.contains(" the "));
        let is_news = STATES.opens(after) && !OCCASIONS.is_in(after) && !after.contains(" before ")
            || first_word(after).ends_with("ing") && clause.contains(" need")
            || ["too", "again", "now"].iter().any(|last| after.ends_with(&format!(" {last} . ")));
        is_kind
            && is_short
            && !is_product
            && !is_news
            && !GUESSES.opens(after)
            && !THIS.is_in(after)
    })
}

/// "No `any` in TypeScript files", "no emojis in commit messages".
pub fn excludes(s: &Sentence, clause: &str, is_repeat: bool) -> bool {
    static NO_RULE: Cues = Cues::new(
        "^no one|^no that|^no the|^no not|^no way|^no thanks|^no go|further|\
         objection*|concerns|blockers",
    );
    let Some(thing) = clause.strip_prefix(" , no").filter(|it| it.starts_with(' ')) else {
        return false;
    };
    let has_place = (thing.contains(" in ") || thing.contains(" on ")) && ends_in_plural(thing);
    let is_news = NO_NEWS.is_in(clause) || NO_RULE.is_in(clause) || THIS.is_in(thing);
    thing.len() > 4 && !is_news && (is_repeat || has_place || s.is_polite() || NO_WHEN.is_in(thing))
}

/// With "from now on" or "in this repo" beside it, a plain statement of how things are is a rule.
pub fn directs(clause: &str) -> bool {
    static HOW: Cues = Cues::new("is|are|has to|have to|must|should|need*|go|goes|use*|want|we");
    static NOT_HOW: Cues = Cues::new(
        "i'll|we'll|will|fail*|crash*|break*|broken|error*|get a|get an|i get|there is|there's|\
         there are|is fine|is ok*|slow|happen*",
    );
    HOW.is_in(clause) && !NOT_HOW.is_in(clause)
}

/// "One issue, one PR", "tabs, not spaces".
pub fn is_maxim(s: &Sentence) -> bool {
    static SPECIFIC: Cues =
        Cues::new("the|this|that|it|is|i|no|option|good|close|almost|done|yet|quite");
    let ones = s.folded.matches(" , one ").count();
    let is_choice = s.words <= 6 && s.folded.matches(',').count() == 2 && s.has(&CONTRAST);
    let is_one_each = ones == 2 || ones == 1 && s.folded.contains(" per ");
    s.words <= 8 && (is_one_each || is_choice) && !s.has(&SPECIFIC)
}
