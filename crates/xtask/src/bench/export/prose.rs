//! Made-up chat in Kiki's four languages, with a long tail of rare words as real chat has.

/// Each `*` becomes a term.
const ENGLISH: &[&str] = &[
    "I pushed a fix for the * timeout, can someone take a look?",
    "The * dashboard shows errors since this morning.",
    "thanks!",
    "LGTM, ship it",
    "Do we have numbers on how often * calls *?",
    "I always forget how * is configured, never mind.",
    "Any objections to moving * behind a flag this week?",
    "sounds good to me :+1:",
    "We looked at * in Grafana and Postgres is not the bottleneck, so it must be * or *.",
    "Rolling back * now, will write it up in Notion afterwards.",
    "not sure, it worked on my machine with the old * image",
];
const FRENCH: &[&str] = &[
    "Je déploie * demain matin, ça vous va ?",
    "On a des chiffres sur * depuis la mise en prod ?",
    "merci, c'est validé pour moi",
    "Le souci vient de *, je regarde après le déjeuner.",
];
const KOREAN: &[&str] = &[
    "* 배포는 오늘 오후에 진행하겠습니다.",
    "* PR 리뷰 부탁드립니다.",
    "확인했습니다, 감사합니다!",
    "* 관련 지표가 있을까요?",
];
const JAPANESE: &[&str] = &[
    "* のデプロイは本日の午後に行います。",
    "* のレビューをお願いします。",
    "確認しました、ありがとうございます。",
    "* の障害について、データはありますか？",
];
const RULES: &[&str] = &[
    "From now on, every * change needs a second review.",
    "Ne jamais déployer * le vendredi.",
    "* 배포 전에 반드시 테스트를 실행하세요.",
    "* を変更する前に必ずレビューを受けてください。",
];
const SYLLABLES: &[&str] =
    &["ba", "cor", "dex", "fi", "gan", "ho", "jun", "ka", "lim", "mo", "nex", "pa", "ro", "sul"];
const VOCABULARY: u64 = 50_000;

/// SplitMix64.
#[derive(Default)]
pub struct Random(u64);

impl Random {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % bound
    }

    pub fn percent(&mut self, chance: u64) -> bool {
        self.below(100) < chance
    }

    /// Below `bound`, by Zipf's law: twice the rank, half as often.
    pub fn skewed(&mut self, bound: u64) -> u64 {
        let fraction = self.below(1 << 20) as f64 / f64::from(1 << 20);
        ((bound + 1) as f64).powf(fraction) as u64 - 1
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len() as u64) as usize]
    }
}

/// A different word for each number.
pub fn term(number: u64) -> String {
    let base = SYLLABLES.len() as u64;
    let digits =
        std::iter::successors(Some(number + base), |rest| Some(rest / base).filter(|n| *n > 0));
    digits.map(|rest| SYLLABLES[(rest % base) as usize]).collect()
}

pub fn message(random: &mut Random, channel: u64, colleague: &str) -> String {
    let sentences = match channel % 10 {
        3 => FRENCH,
        5 => KOREAN,
        7 => JAPANESE,
        _ => ENGLISH,
    };
    let mut parts = Vec::new();
    let mention = format!("<@{colleague}>");
    parts.extend(random.percent(12).then_some(mention.as_str()));
    parts.extend((0..=random.skewed(4)).map(|_| random.pick(sentences)));
    parts.extend((random.below(500) == 0).then(|| random.pick(RULES)));
    parts.extend(random.percent(8).then_some("<https://github.com/example/*/pull/4821>"));
    parts.extend(random.percent(4).then_some("\n• check *\n• update *\n• tell support"));
    parts.extend(random.percent(3).then_some("\n```error: * must not be null\n  at *.rs:42```"));
    let template = parts.join(" ");
    let mut pieces = template.split('*');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        text += &term((channel * 997 + random.skewed(VOCABULARY)) % VOCABULARY);
        text += piece;
    }
    text
}
