//! Rules in English chat. There, most sentences with "must" or "make sure" explain a program or
//! help one person, so a rule is strong when it is about how people work together.

use super::{forms::*, words::*};
use crate::rules::{
    sentence::{Sentence, first_word, last_clause},
    strength::Strength,
};
use crate::text::Cues;

/// A longer sentence argues or explains.
const MAX_WORDS: usize = 28;

/// What a team has a process for.
static PROCESS: Cues = Cues::new(
    "pr|prs|mr|mrs|pull request*|commit*|merg*|rebas*|squash*|patch|patches|review*|ticket*|\
     issues|bug|bugs|jira|release*|deploy*|backport*|upload*|changelog*|spec|specs|blueprint*|\
     proposal*|vote*|voting|approv*|sign off|membership|member|members|contribut*|maintainer*|\
     applicant*|candidate*|tests|test cases|documentation|questions|discussion*|decision*|\
     agenda items|work items|status|reports|announcements|translations|licens*|process|\
     branches|hotfix*|incident*|migration*|secret*|credential*|on call|\
     outage*|rollout|launch|sprint*|schema changes",
);
/// Where things are said or filed.
static VENUES: Cues = Cues::new(
    "channel*|thread*|mailing list*|dev list|the list|pastebin*|paste site|gist|jira|bugzilla|\
     phabricator|launchpad|tracker|forum*|dm|dms|pm|private message*|privately|in private|\
     in public|publicly|off topic|on topic|offtopic|in english|template*|steps to reproduce",
);
static ETIQUETTE: Cues = Cues::new(
    "use|ask|post|provide|file|report|keep|send|put|raise|open|submit|include|follow|discuss|\
     direct|take|write|sign|squash|mention|paste|ping|tag|stay|create|reply|dm|pm|message|spam|\
     flood|cross|stick|prefix|reference|link|attach|avoid|refrain|limit|rebase|assign|repeat",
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
/// Help with one person's trouble.
static ADVICE: Cues = Cues::new(
    "you need|you'll|you will|you'd|you would|you can|you could|you want|you may|you might|\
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
static WHEN: Cues = Cues::new(
    "^when you|^whenever you|^when *ing|^when submitting|^when opening|^when creating|\
     ^when filing|^when reporting|^when raising|^when merging|^when asking|^when posting|\
     ^before you|^before submitting|^before opening|^before merging|^before raising|^every time",
);

static PARTY: Cues =
    Cues::new("we|you|i|it|this|they|there|he|she|which|these|those|my|his|her|their");

pub fn in_chat(s: &Sentence) -> Strength {
    let form = form_of(s);
    let is_norm = || {
        let is_open = s.words >= 3 && !is_unsure(s) && !s.has(&ONE_OFF) && !s.has(&PAST);
        is_open && (!s.has(&SPEAKER) || s.has(&SPEAKER_ASKS)) && states_norm(s)
    };
    let is_doubtful = match form {
        Some(Form::Announced) => false,
        _ if is_norm() => return Strength::of(true, s.words > MAX_WORDS + 10),
        None => return Strength::None,
        _ if s.words > MAX_WORDS => true,
        Some(Form::Universal | Form::Practice) => !s.has(&PROCESS) && explains(s),
        Some(Form::Request) => s.has(&ADVICE) || !s.has(&PROCESS) && explains(s),
        Some(Form::Duty) => is_doubtful_duty(s),
    };
    Strength::of(true, is_doubtful)
}

fn explains(s: &Sentence) -> bool {
    let continues = ["but ", "so ", "and "].iter().any(|it| s.written.starts_with(it));
    continues || s.has(&EXPLAINS)
}

fn is_doubtful_duty(s: &Sentence) -> bool {
    // "We need to …" and "we should …" plan or propose.
    static PLANS: Cues = Cues::new("we need|we should|we have to|we must|we also|we really");
    let is_expectation = !s.has(&MUST) && !s.has(&BANS) && !s.has(&EVERYONE) && !s.has(&PROCESS);
    s.has(&ADVICE)
        || s.has(&PLANS)
        || explains(s)
        || is_expectation
        || !s.has(&WORK) && !s.has(&MUST)
}

fn states_norm(s: &Sentence) -> bool {
    is_etiquette(s)
        || is_requirement(s)
        || is_procedure(s)
        || is_duty_of_process(s)
        || is_custom(s)
        || is_permission(s)
}

/// "Please use a pastebin", "don't ping people directly", "please make sure your commits are signed".
fn is_etiquette(s: &Sentence) -> bool {
    static OPENINGS: Cues =
        Cues::new("^let us|^let's|^don't|^dont|^do not|^try to|^try not to|^remember to|^always");
    static JUST_ASK: Cues = Cues::new("don't ask to ask|don't ask if|^ask your question*");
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
        && (s.has(&WHEN) && (s.has(&WORK) || s.has(&PROCESS)) || s.has(&CHANGES))
        && !s.folded.contains(" this ")
}

/// "Patches should go to the list", "once it is drafted the spec should be moved to Review".
fn is_duty_of_process(s: &Sentence) -> bool {
    static DUTY: Cues = Cues::new(
        "should|shouldn't|must|need to be|needs to be|have to be|has to be|supposed to|\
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
        is_process && is_standing && !PARTY.is_in(subject) && !GUESSES.opens(after) && !points(s)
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
    static PURPOSE: Cues = Cues::new("channel is for|channel is only|channel is not for");
    let practises = WE.splits(&s.folded).any(|(before, after)| {
        let names_act = opens_with_act(after) || VENUES.is_in(after) && first_word(after) != "have";
        last_clause(before) == " , " && names_act && (PROCESS.is_in(after) || VENUES.is_in(after))
    });
    practises && !points(s) || s.has(&PURPOSE)
}

/// "You cannot assign tickets until you are a committer."
fn is_permission(s: &Sentence) -> bool {
    static MAY_NOT: Cues = Cues::new("you cannot|you can't|you may not|you can only|^only");
    static UNTIL: Cues = Cues::new("until|unless|without|can|may|after");
    s.has(&PROCESS) && MAY_NOT.splits(&s.folded).any(|(_, after)| UNTIL.is_in(after)) && !points(s)
}
