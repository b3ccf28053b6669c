//! Rules in Korean. People space endings freely ("하지 마세요", "하지마세요"), so endings are
//! looked for with the spaces taken out.

use super::sentence::Sentence;
use crate::text::Cues;

pub const TRIGGERS: &str =
    "반드시|항상|절대|무조건|매번|앞으로|부터|금지|엄금|원칙|규칙|정책|룰|규정|컨벤션|방침|예외";

static LABELS: Cues = Cues::new("규칙$|정책$|원칙$|룰$|규정$|컨벤션$|방침$");
static SPEAKER: Cues = Cues::new("_저는_|_제가_|_나는_|_내가_|_저도_");
static ONE_OFF: Cues =
    Cues::new("오늘|내일|어제|지금|이번|잠시|잠깐|당분간|일단|아직|방금|_이 pr|_이거|_이건");
static ALWAYS: Cues = Cues::new("반드시|항상|절대|무조건|매번|예외 없이");
static FROM_NOW: Cues = Cues::new("앞으로|이제부터|지금부터|오늘부터|다음부터");
static NOT_A_RULE: Cues = Cues::new(
    "나요$|가요$|까요$|죠$|감사|죄송|잘부탁|축하|수고|건강|행복|것같|네요$|앞으로도|라고|다고|예정",
);
/// Orders, requests and bans.
static DIRECTS: Cues = Cues::new(
    "세요^|십시오^|시다^|바랍니다|부탁|것$|하자$|말자$|야합니다|야해요|야한다|지마$|안됩니다|기로했|\
     기로합",
);
static DECLARES: Cues =
    Cues::new("금지$|금지입|금지합|금지됩|엄금|원칙으로|원칙입|규칙입|정책입|룰입");

pub fn states_rule(s: &Sentence) -> bool {
    let joined = without_spaces(&s.folded);
    let has = |cues: &Cues| cues.is_in(&joined);
    let is_standing = has(&FROM_NOW) || s.has(&ALWAYS) && !s.has(&ONE_OFF);
    let is_declared = s.is_listed_rule || s.is_labelled(&LABELS) || has(&DECLARES);
    s.words >= 2
        && !has(&NOT_A_RULE)
        && !s.has(&SPEAKER)
        && (is_declared || is_standing && has(&DIRECTS))
}

/// To an agent, people also use the plain style: "하지 마", "pnpm 써".
pub fn corrects(s: &Sentence, is_repeat: bool) -> bool {
    static ASKS: Cues = Cues::new("줘$|줘요$|해$|써$|마$|라$|해요$|써요$|세요$|시오$|것$");
    static HABITS: Cues = Cues::new("마음대로|맘대로|함부로|임의로|직접|다음에는");
    static HERE: Cues = Cues::new(
        "우리 팀은|저희 팀은|우리는|저희는|팀에서는|프로젝트에서는|저장소에서는|레포에서는|_말고_|_대신_",
    );
    static THIS: Cues = Cues::new("_이_|_그_");
    static USES: Cues =
        Cues::new("씁니다$|써요$|쓴다$|써$|쓰세요$|사용합니다$|사용해|사용하세요$|안씁|합니다$");
    let joined = without_spaces(&s.folded);
    let is_standing = is_repeat || s.has(&HABITS) || s.has(&ALWAYS) || FROM_NOW.is_in(&joined);
    let is_ours = s.has(&HERE) && !s.has(&THIS);
    states_rule(s)
        || !s.has(&ONE_OFF)
            && (is_standing && ASKS.is_in(&joined) || is_ours && USES.is_in(&joined))
}

/// Keeps only the spaces around clause marks.
fn without_spaces(folded: &str) -> String {
    folded.replace(' ', "").replace(',', " , ").replace('.', " . ")
}
