//! Rules in Japanese.

use super::{sentence::Sentence, strength::Strength};
use crate::text::Cues;

pub const TRIGGERS: &str = "必ず|かならず|絶対|常に|毎回|都度|今後|これから|以後|以降|から|より|\
    禁止|厳禁|必須|不可|義務|厳守|徹底|統一|原則|基本|ルール|方針|規約|規則|決まり|ポリシー|ng|\
    ダメ|だめ|ないで|ないよう|こと|なりません|ならない|いけません|いけない|必要|べき|控え|避け|\
    遠慮|やめ|ように|際|場合|時は|ときは|前に|後は|たら|すべて|全て|以内|毎週|毎日|毎月|時に|\
    ときに|なしで|直接|認めません|のみ|運用|チーム|うちでは|ください|下さい|ましょう|お願い|\
    いただ|頂|チャンネル|専用|どうぞ|受け付";

static LABELS: Cues =
    Cues::new("ルール$|方針$|規約$|規則$|決まり$|ポリシー$|原則$|決定事項$|ルール変更$");
static NOT_A_RULE: Cues = Cues::new(
    "か$|かな$|かね$|っけ$|かも|でしょう|と思|気がし|ようです|そうです|らしい|みたい|ですよね$|\
     ますよね$|ますね$|私は|私が|僕は|僕が|俺|自分は|個人的|ありがと|助かり|助かっ|感謝|\
     すみません$|申し訳|今後とも|これからも|お疲れ|必ずしも|と言っ|と言わ|って言|と表示|と出|\
     でした$|ていました|だった|前の会社|前職|気にしないで|心配しないで|無理しないで|遠慮なく|\
     気をつけます|注意いたし|注意します|いただきます$|諦め|今後も|お時間|お手すき|ではありません$|\
     さんは|相談させ|楽しみ|たいです|予定",
);
static ONE_OFF: Cues = Cues::new(
    "今日|本日|明日|昨日|今夜|今週|今回|今は|いまは|今すぐ|一旦|いったん|しばらく|まだ|そろそろ|\
     至急|時間ほど|分ほど|時間だけ|後で|あとで|この pr|この件|こちら|これを|これは",
);
static AT_HAND: Cues = Cues::new("曜までに|曜日までに|時までに|この|その|再実行|再起動");
static RECURS: Cues =
    Cues::new("毎週|毎日|毎月|このチャンネル|このリポジトリ|このプロジェクト|このチーム");
static FROM_NOW: Cues = Cues::new(
    "今後は|今後^|^今後|これからは|^以後|以降は|本日以降|今日以降|来週以降|来月以降|次回から|\
     次回以降|次から|今日から|本日から|本日より|明日から|来週から|来週より|来月から|来月より|\
     今月から|今週から|スプリントから",
);
static ALWAYS: Cues = Cues::new("必ず|かならず|絶対|常に|毎回|都度|原則|基本的に|例外なく|一切");
static SCOPE: Cues = Cues::new(
    "際は|際に|場合は|時は|時に|ときは|ときに|前に|後は|すべて|全て|以内|なしで|なしに|直接|\
     たびに|ごとに|毎週|毎日|毎月|ではなく",
);
static OURS: Cues = Cues::new("チームでは|うちでは|弊社では|プロジェクトでは");
/// Orders, requests and proposals.
static DIRECTS: Cues = Cues::new(
    "ください|下さい|ましょう|お願いします|お願いいたし|ようお願い|ように$|るべき|すべき|してね$|\
     しよう$|ること$|すこと$|くこと$|うこと$|むこと$|ないこと$|ぐこと$|のこと$",
);
/// "〜すること" and "〜ようにする" are the forms of a written rule and of a habit to keep.
static STANDING: Cues = Cues::new(
    "ること$|すこと$|くこと$|うこと$|むこと$|ないこと$|ようにしてください|ようにしましょう|\
     ようにお願い|ことにしました|ことにします|ことにしましょう|ことになりました|\
     ことになっています|ことに決まりました|ことに決めました|のみとします|運用にし|運用とし|運用です",
);
static MUST: Cues = Cues::new(
    "なければなりません|なければならない|なければいけ|なくてはいけ|ないといけ|必要があります$|\
     必要です$",
);
static DONT: Cues = Cues::new(
    "ないでください|ないで下さい|ないよう|はいけません|はいけない|はならない|はなりません|\
     控えて|控えま|お控え|避けて|避けま|ご遠慮|やめましょう|やめてください|ダメ|はだめ|ないで$|\
     認めません|不可|は ng|ng です",
);
static DECLARES: Cues = Cues::new(
    "禁止$|禁止です|禁止と|禁止に|禁止します|禁止で^|厳禁|必須$|必須です|必須と|必須に|必須で^|\
     義務付|厳守|徹底して|徹底を|徹底しま|統一し|統一で|ルールです|ルールに|ルールと|決まりです|\
     方針です|こととします|こととする|ものとする|ものとします|原則として|原則です",
);
/// The plain present, in which a team says what it does.
static PRACTICE: Cues =
    Cues::new("ます$|ません$|する$|しない$|使う$|書く$|行う$|マージ$|確認$|実施$|レビュー$");
static DESCRIBES: Cues = Cues::new(
    "なります$|あります$|ありません$|ています$|できます$|落ち|失敗|発生|エラー|出ます$|かかり|\
     直します|対応します|終わらせ",
);
static WORK: Cues = Cues::new(
    "デプロイ|マージ|レビュ|コミット|プッシュ|push|ブランチ|main|master|pr|mr|プルリク|チケット|\
     issue|バグ|テスト|ビルド|ci|lint|リリース|本番|ステージング|マイグレーション|スキーマ|db|\
     クエリ|api|サービス|コード|リポジトリ|依存|ライブラリ|バージョン|設定|ログ|シークレット|\
     パスワード|トークン|アカウント|権限|バックアップ|障害|監視|ドキュメント|資料|仕様|設計|顧客|\
     お客様|個人情報|データ|承認|経費|契約|見積|スプリント|会議|ミーティング|議事録|スレッド|\
     チャンネル|メンション|dm|ファイル|関数|変数|命名|サーバ|セキュリティ|変更|報告|申請|休暇|\
     勤怠|週報|日報|作業|タスク|x",
);

/// What a team has a process for.
static PROCESS: Cues = Cues::new(
    "デプロイ|マージ|レビュ|コミット|プッシュ|push|ブランチ|pr|pull request|プルリク|チケット|issue|\
     タスク|リリース|本番|承認|個人情報|報告|相談",
);

/// Requests that are softened into a wish.
static WISHES: Cues = Cues::new(
    "いただけると|頂けると|もらえると|いただきたい|頂きたい|いただければ|頂ければ|てほしい|て欲しい",
);
/// Where and how things are said.
static VENUES: Cues = Cues::new(
    "チャンネル|チャネル|channel|general|random|questions|スレッド|メンション|dm|here|issue|\
     投稿|質問は|議論は|宣伝|告知は",
);
static KINDS: Cues = Cues::new(
    "質問|議論|話題|相談|報告|連絡|宣伝|告知|情報|アイディア|アイデア|要望|雑談|返信|続きは|話は|など|関する|ときに|\
     ときは|場合は|際は|今後|原則|ルール",
);
static DECIDES: Cues =
    Cues::new("ことにしました|ことにします|必須にしました|禁止にしました|方針を|運用に");
/// A reason, a plan or a finding: part of a story.
static NARRATES: Cues = Cues::new(
    "ので|ため|から_|けど|ですが|ますが|たら|かな|ひとまず|とりあえず|みて|わかり|分かり|不可能|可能",
);

pub fn in_chat(s: &Sentence) -> Strength {
    // An offer of help, a step of a set-up, a call to an event, or how a story ended.
    static IN_PASSING: Cues = Cues::new(
        "私に|僕に|気軽に|インストール|結局|ご覧|教えて|参加する|参加され|懇親会|あれば|ありましたら",
    );
    if s.has(&IN_PASSING) && !s.has(&ALWAYS) && !s.has(&FROM_NOW) {
        return Strength::of(states_rule(s), true);
    }
    if states_norm(s) {
        return Strength::Strong;
    }
    let asks = s.has(&DIRECTS) || s.has(&WISHES);
    let is_marked = s.is_listed_rule || s.is_labelled(&LABELS) || s.has(&ALWAYS) && asks;
    let is_necessity = s.has(&MUST) && !s.has(&SCOPE) && !s.has(&ALWAYS) && s.words > 14;
    let is_story =
        s.has(&NARRATES) && !(asks && s.has(&FROM_NOW)) && !s.has(&STANDING) || s.words > 30;
    let is_story = is_story || s.has(&DECIDES) && s.has(&NARRATES);
    let is_finished = s.folded.ends_with("ようにしました . ");
    let is_doubtful = is_story || is_necessity || is_finished || explains_a_program(s);
    Strength::of(states_rule(s), !is_marked && is_doubtful)
}

/// Where things are said, and how the team's own work is done.
fn states_norm(s: &Sentence) -> bool {
    static UNSURE: Cues =
        Cues::new("か$|かな$|かも|でしょう|と思|お手すき|今回|なるべく|一旦|この件");
    // These only soften a request or a decision.
    static POLITE: Cues = Cues::new(
        "お願いできますか|いただけますか|もらえますか|いただけませんか|ことにしたいと思|ようにしたいと思",
    );
    static SENDS: Cues =
        Cues::new("どうぞ$|受け付けます|で行うこと|お願いできますか|いただけますか");
    static WHEN: Cues = Cues::new("ときは|時は|際は");
    static RESERVED: Cues = Cues::new("専用です|のみ可能|に限ります|限定です|禁止と");
    static DONE: Cues = Cues::new("作ったら|終わったら|終えたら|見つけたら");
    let is_venue = s.has(&VENUES) || s.written.contains('#');
    let asks = s.has(&DIRECTS) || s.has(&WISHES) || s.has(&SENDS);
    let is_placed = asks && (s.has(&KINDS) || s.has(&DONE)) || sends_elsewhere(s);
    let is_etiquette =
        is_venue && (is_placed || s.has(&DONT) || s.has(&DECIDES) || s.has(&RESERVED));
    let is_standing = [&FROM_NOW, &ALWAYS, &DONT, &WHEN].into_iter().any(|cues| s.has(cues));
    let is_standing_wish = s.has(&WISHES) && s.has(&WORK) && is_standing;
    let is_routine = s.has(&PROCESS) && (asks && s.has(&DONE) || s.has(&DONT) && !s.has(&ONE_OFF));
    let is_required = s.has(&WORK) && s.folded.contains("必須にしました");
    (is_etiquette || is_standing_wish || is_routine && !s.has(&AT_HAND) || is_required)
        && (!s.has(&UNSURE) || s.has(&POLITE))
}

/// "#random でお願いします", also as a question.
pub fn sends_elsewhere(s: &Sentence) -> bool {
    static SENDS: Cues = Cues::new("でお願い|へお願い|にお願い|に移して|に移動して|へ移動して");
    s.written.contains('#') && s.has(&SENDS)
}

fn explains_a_program(s: &Sentence) -> bool {
    static PROGRAM: Cues = Cues::new(
        "関数|型|値|パッケージ|ライブラリ|バージョン|キャッシュ|コンパイ|パスで|メモリ|インスタンス|引数",
    );
    let is_decided = [&PROCESS, &FROM_NOW, &DECLARES, &OURS, &STANDING].iter().any(|it| s.has(it));
    s.has(&PROGRAM) && !is_decided
}

/// To an agent, people use the plain request: "勝手にしないで", "pnpmを使って".
pub fn corrects(s: &Sentence, is_repeat: bool) -> bool {
    static ASKS: Cues = Cues::new("て$|で$|てね$|でね$|こと$|ように$|ください|下さい|お願い");
    static HABITS: Cues = Cues::new("勝手に|無断で|次から|次回から|いつも|前に必ず");
    static HERE: Cues = Cues::new(
        "うちでは|うちは|このプロジェクトでは|このリポジトリでは|このリポでは|チームでは|弊社では",
    );
    static THIS: Cues = Cues::new("この|その|ここ|これ");
    let is_standing = is_repeat || s.has(&HABITS) || s.has(&ALWAYS) || s.has(&FROM_NOW);
    let is_choice =
        (s.folded.contains("ではなく") || s.folded.contains("じゃなく")) && s.folded.contains("使");
    let is_general = is_standing || !s.has(&THIS) && (is_choice || s.has(&SCOPE) && s.has(&WORK));
    !s.has(&ONE_OFF) && (s.has(&HERE) && !s.has(&NARRATES) || s.has(&ASKS) && is_general)
}

fn states_rule(s: &Sentence) -> bool {
    if s.words < 3 || s.has(&NOT_A_RULE) {
        return false;
    }
    if s.is_listed_rule || s.is_labelled(&LABELS) {
        return true;
    }
    let work = s.has(&WORK);
    let directs = [&DIRECTS, &STANDING, &MUST, &DONT].into_iter().any(|cues| s.has(cues));
    let practises = work && s.has(&PRACTICE) && !s.has(&DESCRIBES);
    if s.has(&FROM_NOW) {
        return directs || practises || s.has(&DECLARES);
    }
    if s.has(&ONE_OFF) || s.has(&AT_HAND) && !s.has(&RECURS) {
        return false;
    }
    // With "は", the subject is all of its kind: "レビューは二人で".
    let is_general = s.has(&SCOPE) || s.folded.contains('は');
    s.has(&DECLARES)
        || s.has(&ALWAYS) && (directs || practises)
        || s.has(&OURS) && practises
        || work && (s.has(&DONT) || s.has(&STANDING))
        || s.has(&MUST) && (s.folded.contains("すべての") || s.folded.contains("全ての"))
        || work && (s.has(&MUST) && is_general || directs && s.has(&SCOPE))
}
