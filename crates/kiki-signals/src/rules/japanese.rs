//! Rules in Japanese.

use super::sentence::Sentence;
use crate::text::Cues;

pub const TRIGGERS: &str = "必ず|かならず|絶対|常に|毎回|今後|これから|以後|以降|から|より|禁止|厳禁|\
    厳守|原則|ルール|方針|規約|規則|決まり|ポリシー";

static LABELS: Cues = Cues::new("ルール$|方針$|規約$|規則$|決まり$|ポリシー$|原則$");
static NOT_A_RULE: Cues = Cues::new(
    "か$|かな$|かも|でしょう|と思|ようです|そうです|らしい|みたい|私は|私が|僕は|僕が|自分は|\
     ありがと|今後とも|今後も|これからも|必ずしも|と言っ|と言わ|でした$|予定|なるべく|できれば",
);
static ONE_OFF: Cues = Cues::new(
    "今日|本日|明日|昨日|今夜|今週|今回|今は|今すぐ|一旦|いったん|しばらく|まだ|至急|後で|あとで|\
     この pr|この件|これを|これは",
);
static FROM_NOW: Cues = Cues::new(
    "今後は|今後^|^今後|これからは|^以後|以降は|次回から|次回以降|次から|今日から|本日から|本日より",
);
static ALWAYS: Cues = Cues::new("必ず|かならず|絶対|常に|毎回|原則");
/// Orders, requests and bans.
static DIRECTS: Cues = Cues::new(
    "ください|下さい|ましょう|お願いします|お願いいたし|ように$|ること$|すこと$|くこと$|うこと$|\
     ないこと$|ことにします|ないで$|はいけません|なければなりません",
);
static DECLARES: Cues =
    Cues::new("禁止$|禁止です|禁止と|禁止します|厳禁|厳守|ルールです|ルールと|こととします");

pub fn states_rule(s: &Sentence) -> bool {
    let is_standing = s.has(&FROM_NOW) || s.has(&ALWAYS) && !s.has(&ONE_OFF);
    let is_declared = s.is_listed_rule || s.is_labelled(&LABELS) || s.has(&DECLARES);
    s.words >= 3 && !s.has(&NOT_A_RULE) && (is_declared || is_standing && s.has(&DIRECTS))
}

/// To an agent, people use the plain request: "勝手にしないで", "pnpmを使って".
pub fn corrects(s: &Sentence, is_repeat: bool) -> bool {
    static ASKS: Cues = Cues::new("て$|で$|てね$|でね$|こと$|ように$|ください|下さい|お願い");
    static HABITS: Cues = Cues::new("勝手に|無断で|いつも|たびに");
    static HERE: Cues = Cues::new(
        "うちでは|うちは|このプロジェクトでは|このリポジトリでは|このリポでは|チームでは|弊社では",
    );
    static THIS: Cues = Cues::new("この|その|ここ|これ");
    let is_standing = is_repeat || s.has(&HABITS) || s.has(&ALWAYS) || s.has(&FROM_NOW);
    let is_choice =
        (s.folded.contains("ではなく") || s.folded.contains("じゃなく")) && s.folded.contains("使");
    let is_general = is_standing || is_choice && !s.has(&THIS);
    states_rule(s) || !s.has(&ONE_OFF) && (s.has(&HERE) || s.has(&ASKS) && is_general)
}
