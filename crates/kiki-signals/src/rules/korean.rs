//! Rules in Korean. People space endings freely ("하지 마세요", "하지마세요"), so endings are
//! looked for with the spaces taken out.

use super::sentence::Sentence;
use crate::text::Cues;

pub const TRIGGERS: &str = "반드시|항상|절대|꼭|무조건|언제나|매번|마다|앞으로|부터|향후|이후|\
    이제|금지|필수|의무|불가|엄금|원칙|규칙|정책|룰|규정|컨벤션|방침|통일|마세|마십|맙시|말아|\
    말 것|말것|말자|말고|않도록|않기로|기로|안 됩|안됩|안 돼|안돼|안 된|안된|야_|야합|야해|야함|\
    야한|야돼|야됩|야만|지양|자제|삼가|모든|전에|시에|_시_|때|경우|없이|이내|도록|우리|저희|예외|\
    매주|매일|에서는|않습니다|않는다";

static LABELS: Cues =
    Cues::new("규칙$|정책$|원칙$|룰$|규정$|컨벤션$|방침$|약속$|결정 사항$|결정사항$");
static SPEAKER: Cues =
    Cues::new("_저는_|_제가_|_나는_|_내가_|_난_|_전 항상|_저_|_저도_|개인적으로");
static ONE_OFF: Cues = Cues::new(
    "오늘|내일|어제|지금|이번|잠시|잠깐|당분간|일단|아직|방금|금일|시간 동안|분 동안|분만|이따|\
     _이 pr|_이거|_이건|_그거",
);
static AT_HAND: Cues = Cues::new("요일까지|시까지|일까지|_이_|_그_|_다시_");
static RECURS: Cues =
    Cues::new("매주|매일|매월|매달|전날|전일|이 채널|이 저장소|이 레포|이 프로젝트");
/// "…겠습니다" announces a rule as often as it promises to do better.
static PROMISES: Cues = Cues::new("조심|주의하겠|열심히|노력|신경|최선|않도록하겠|명심");
static SCOPE: Cues = Cues::new(
    "_모든_|_모두_|마다|_전에|전까지|_시에|_시_|_때는|_때에|_때_|_경우|_없이|이내|_직접|최소|\
     _후에는|매주|매일|에서는|에만|로만|_대신|_말고",
);
static ALWAYS: Cues = Cues::new("반드시|항상|절대|무조건|언제나|매번|_늘_|예외 없이|예외없이");
static SURELY: Cues = Cues::new("_꼭");
static OURS: Cues = Cues::new("우리 팀은|우리팀은|저희 팀은|저희팀은|우리는|저희는|팀에서는");

static FROM_NOW: Cues = Cues::new(
    "앞으로|이제부터|지금부터|오늘부터|내일부터|다음부터|향후|이후로는|주부터|달부터|스프린트부터|\
     요일부터",
);
static NOT_A_RULE: Cues = Cues::new(
    "나요$|가요$|까요$|니까$|는지$|건가$|을까$|죠$|감사|고맙|죄송|잘부탁|축하|수고|응원|건강|걱정|\
     신경쓰|무리하|것같|듯|모르겠|네요$|더라|겠어요$|게요$|행복|포기|화이팅|파이팅|고마워|\
     앞으로도|되실때|아닙니다$|였어|었어요$|였습|하셨|라고|다고|대요$|래요$|현상|누락되|기대|예정|\
     싶|좋겠|텐데|는데$",
);
/// Orders, requests and proposals.
static DIRECTS: Cues = Cues::new(
    "세요^|십시오^|시다^|시오^|바랍니다|부탁|주시기|것$|하자$|말자$|하기$|요망|도록합니다|도록해|\
     주셔야",
);
static MUST: Cues =
    Cues::new("야합니다|야해요|야한다|야함|야됩니다|야돼요|야만|야하며|야하고|야해$");
static DONT: Cues = Cues::new(
    "지마세요|지마십|지맙시다|지말아|지말것|지말자|지마$|지말고|지않도록|면안됩니다|면안돼|\
     면안된다|면안됨|서는안|선안됩|지양|자제|삼가|없이는",
);
static DECLARES: Cues = Cues::new(
    "금지$|금지입|금지합|금지예|금지됩|금지되어|금지에요|엄금|필수$|필수입|필수예|필수로|\
     필수적으로|의무입|의무화|원칙으로|원칙입|원칙적으로|원칙이에|규칙입|규칙이에|정책입|정책상|\
     규정상|룰입|통일합|통일해|통일하|허용되지않|허용하지않",
);
static DECIDED: Cues = Cues::new("기로했|기로합|기로하|기로결정|기로정|기로함");
/// The plain present, in which a team says what it does.
static PRACTICE: Cues = Cues::new("니다$|한다$|는다$|진행$|작성$|확인$|사용$|로해요$");
static DESCRIBES: Cues = Cues::new(
    "입니다$|있습니다$|없습니다$|됩니다$|했습니다$|았습니다$|었습니다$|실패|느립|걸립|발생|\
     납니다$|뜹니다$|같습니다$|좋습니다$|가능합니다$|되지않|지지않|님은|님이",
);
static WORK: Cues = Cues::new(
    "배포|머지|병합|리뷰|검토|커밋|푸시|푸쉬|브랜치|main|master|pr|mr|티켓|이슈|버그|테스트|빌드|\
     ci|린트|릴리스|릴리즈|운영|프로덕션|스테이징|마이그레이션|스키마|db|쿼리|api|서비스|코드|\
     코딩|저장소|의존성|라이브러리|버전|설정|로그|시크릿|비밀번호|토큰|계정|권한|백업|장애|온콜|\
     핫픽스|롤백|문서|고객|개인정보|데이터|결재|승인|비용|경비|계약|스프린트|회의|미팅|데일리|\
     스레드|채널|멘션|dm|파일|함수|변수|서버|보안|변경|공지|보고|휴가|연차|업무|작업|요청|디자인|x",
);

pub fn states_rule(s: &Sentence) -> bool {
    let joined = without_spaces(&s.folded);
    let has = |cues: &Cues| cues.is_in(&joined);
    if s.words < 2 || has(&NOT_A_RULE) || s.has(&SPEAKER) {
        return false;
    }
    if s.is_listed_rule || s.is_labelled(&LABELS) {
        return true;
    }
    let work = s.has(&WORK);
    let directs = has(&DIRECTS) || has(&MUST) || has(&DONT) || has(&DECIDED);
    let practises = work && has(&PRACTICE) && !has(&DESCRIBES);
    if has(&FROM_NOW) {
        return s.words >= 4 && (directs || practises) && !has(&PROMISES) || has(&DECLARES);
    }
    if s.has(&ONE_OFF) || s.has(&AT_HAND) && !s.has(&RECURS) || joined.contains("겠습니다") {
        return false;
    }
    // A topic marker on the subject ("커밋 메시지는 …") speaks of all its kind.
    let is_general = s.has(&SCOPE) || has_topic(&s.folded);
    has(&DECLARES) && (work || s.words >= 3)
        || s.has(&ALWAYS) && (directs || practises)
        || practises && (s.has(&OURS) || is_general && joined.contains("하지않"))
        || work && has(&DONT)
        || (work || s.folded.contains(" 모든 ")) && is_general && (has(&MUST) || has(&DECIDED))
        || work && directs && (s.has(&SCOPE) || s.has(&SURELY) && is_general)
}

/// To an agent, people also use the plain style: "하지 마", "pnpm 써".
pub fn corrects(s: &Sentence, is_repeat: bool) -> bool {
    static ASKS: Cues = Cues::new("줘$|줘요$|해$|써$|마$|라$|해요$|써요$|세요$|시오$|것$");
    static HABITS: Cues = Cues::new("마음대로|맘대로|함부로|임의로|다음부터|다음에는");
    static HERE: Cues = Cues::new("프로젝트에서는|저장소에서는|레포에서는|여기서는");
    static USES: Cues =
        Cues::new("씁니다$|써요$|쓴다$|써$|쓰세요$|사용합니다$|사용해|사용하세요$|안씁|합니다$");
    let joined = without_spaces(&s.folded);
    let is_standing = is_repeat || s.has(&HABITS) || s.has(&ALWAYS) || FROM_NOW.is_in(&joined);
    let is_choice =
        (s.folded.contains(" 말고 ") || s.folded.contains(" 대신 ")) && !s.has(&AT_HAND);
    let is_ours = s.has(&OURS) || s.has(&HERE) || is_choice;
    states_rule(s)
        || !s.has(&ONE_OFF)
            && (is_standing && ASKS.is_in(&joined) || is_ours && USES.is_in(&joined))
}

fn has_topic(folded: &str) -> bool {
    let verb_endings = ["하는", "있는", "없는", "되는"];
    folded.split(' ').any(|word| {
        word.ends_with(['은', '는']) && !verb_endings.iter().any(|ending| word.ends_with(ending))
    })
}

/// Keeps only the spaces around clause marks.
fn without_spaces(folded: &str) -> String {
    folded.replace(' ', "").replace(',', " , ").replace('.', " . ")
}
