//! Fixed word lists. A word that several languages share says nothing about the language.

pub const ENGLISH: &str = "the and is are was were be been being to of for with that this these \
    those it its you your we our us they their them he she his her i my im have has had do does \
    did not don doesn didn isn can could will would should must from at by about what when where \
    which who why how there here if then than just but so all any some more most very really also \
    too into out up over after before again still yet now thanks thank please yes yeah good great \
    nice know think get got going see look looks like need needs want let lets make made take one \
    new today tomorrow yesterday morning week time day anyone everyone someone something anything \
    everything sure well right much many only other same back way thing things use using used try \
    trying done work works working maybe because always never every each next last first though \
    through while both few own off down even ever since until might shall cannot won aren wasn \
    haven say said go goes come give put keep seems sounds sorry hello folks guys team people bit \
    lot two soon later actually probably pretty awesome love feel find found happy glad getting \
    looking doing having another around check quick update help days weeks hours minutes \
    afternoon tonight already ready monday tuesday wednesday thursday friday saturday sunday end \
    start better best without within above across against almost along although among anyway away \
    behind below between during either else enough however instead least less neither nothing \
    often once onto per rather such therefore toward towards under unless upon whether whose \
    yours ours mine myself couldn wouldn shouldn hasn weren came went took seen saw told tell ask \
    asked thought mean means guess hope wanted three four five new old big little long hard easy \
    fine able interesting idea welcome agree anybody everybody exactly definitely currently \
    usually especially year month post posted";

pub const FRENCH: &str = "le les des du une est sont et ne pas qui pour dans sur avec vous nous \
    je il elle ils elles au aux ce cet cette ces ça cela mais où donc très être avoir fait faire \
    été suis sommes êtes avons avez ont peut peux pouvez dois doit faut vais mes tes ses notre \
    votre nos vos leur leurs tout tous toute toutes merci bonjour salut oui aussi alors comme \
    quand quoi pourquoi demain hier aujourd hui bien bon bonne déjà toujours jamais après avant \
    sans chez moi toi lui qu à matin soir semaine jour voilà voici rien trop peu juste même autre \
    vraiment quelqu chose ici voir sais pense était sera équipe depuis chaque nouveau nouvelle \
    besoin lundi mardi mercredi jeudi vendredi désormais viens regarde contre vers sous parce \
    ainsi ensuite enfin pendant puis sinon plutôt moins assez beaucoup celui celle ceux dont \
    lequel quel quelle quelques chacun peuvent doivent veux veut dire dit avait aurait serait \
    font vont mettre mis deux trois fois maintenant";

pub const COMMON: &str = "que son ton mon par plus non pas encore comment entre car super cool \
    lol haha hey okay wow yep nope btw fyi etc via http https www com uploaded file commented \
    오늘 내일 어제 지금 이번 다음 저희 우리 제가 저는 저도 이거 그거 여기 거기 혹시 그냥 정말 \
    진짜 너무 일단 먼저 다시 같이 함께 관련 확인 부탁 감사 공유 진행 내용 부분 생각 필요 가능 \
    완료 시간 오전 오후 이제 아직 그리고 그런데 근데 하지만 그래서 그럼 앞으로 반드시 항상 모든 \
    모두 안녕 수고 여러분 정도 경우 때문 今日 明日 昨日 本日 今週 来週 今回 今後 確認 対応 共有 \
    連絡 了解 承知 完了 必要 可能 予定 時間 場合 内容 以下 以上 自分 午前 午後 大丈夫 問題 皆様 \
    一度 現在 全員 お願 チーム コメント";

pub const ASKS_FOR_DATA: &str = "do we have data|do we have numbers|do we have metrics|any data|\
    any numbers|any metrics|any evidence|any benchmark*|have the data|have the numbers|\
    have data on|what does the data|what do the numbers|what do the metrics|what are the numbers|\
    what's the data|what's the evidence|what's the impact|show me the|see the data|\
    see the numbers|see the metrics|see some data|see some numbers|share the data|\
    share the numbers|share the metrics|need data|need numbers|need more data|need metrics|\
    data to back|data to support|numbers to back|did we measure|have we measured|can we measure|\
    let's measure|how many users|des chiffres|les chiffres|quels chiffres|on a des données|\
    avons nous des données|a t on des données|quelles données|que disent les|des métriques|\
    combien d'utilisateurs|on a mesuré|데이터 있|데이터가 있|데이터를 보|데이터로|수치|지표|근거|\
    측정해|データはあり|データがあり|データあり|データを見|数字は|数字を|数値|根拠|指標|\
    エビデンス|計測し";

pub const SEEKS_AGREEMENT: &str = "what do you think|what do you all think|what do we think|\
    what do people think|what does everyone think|wdyt|any thoughts|your thoughts|any objection*|\
    any concerns|anyone object*|anyone disagree*|everyone agree*|everyone ok*|everyone on board|\
    we all agree*|do we agree|do you agree|are we aligned|are we ok*|are we all|sound good|\
    let's vote|consensus|if no one objects|unless anyone|qu'en pensez|qu'en penses|en pensez quoi|\
    en penses quoi|des objections|une objection|votre avis|vos avis|ton avis|monde est d'accord|\
    êtes d'accord|vous d'accord|tous d'accord|ça vous va|on vote|어떻게 생각|어떠세요|어떨까요|\
    어떠신가요|어때요|의견|동의하시|괜찮을까요|괜찮으신가요|이견|どう思|いかがでしょう|\
    いかがですか|どうでしょう|どうですか|ご意見|異論|異議|よろしいでしょうか|よろしいですか|合意";

pub const SIGNS_OFF: &str = "lgtm|approved|i approve|sign off|signed off|signing off|ship it|\
    go ahead|good to go|looks good to me|green light|greenlit|go for it|final decision|je valide|\
    validé|validée|approuvé|approuvée|j'approuve|feu vert|bon pour moi|ok pour moi|go pour|\
    승인합니다|승인했|승인 완료|승인되|승인드|컨펌|확정합|진행하세요|진행해 주세요|진행해주세요|\
    承認します|承認しました|承認済|承認です|決裁|進めてください|問題ありません|ok です";

/// A tool that is named just after one of these is being turned down, and is not counted.
pub const TURNS_DOWN: [&str; 22] = [
    "never", "not", "t", "dont", "no", "stop", "stopped", "avoid", "instead", "than", "without",
    "drop", "dropped", "dropping", "ditch", "ditched", "hate", "off", "away", "pas", "jamais",
    "lieu",
];
