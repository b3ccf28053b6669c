//! The classes of English words that the rules are written over.

use crate::text::Cues;

pub static LABELS: Cues = Cues::new(
    "^policy$|^rule$|^rules$|^convention$|^guideline$|^norm$|^standard$|^agreement$|^decision$|\
     ^process$|^best practice$|new policy|new rule|new process|new convention|team rule|\
     team policy|team norm|team convention|team agreement|team decision|working agreement|\
     house rule|ground rule|golden rule|hard rule|general rule|company policy|rule of thumb|\
     policy change|process change|our rule|our policy|our convention|the rule$|*ing policy$",
);
pub static DECLARES: Cues = Cues::new(
    "our policy is|our rule is|our convention is|our standard is|our practice is|our norm is|\
     the rule is|the rule here|the policy is|the convention is|the convention here|team policy is|\
     company policy|house style|as a rule|as a general rule|by convention|standard practice|the expectation is|we agreed that|we've agreed|we have agreed|let's agree|make it a rule|make it a habit|\
     we require|we enforce|we standardi*|let's standardi*|we're standardi*|no exceptions|\
     without exception|under no circumstances|at all times|non negotiable|\
     ^rule of thumb^|the norm is|our process is|^new rule^",
);
pub static FROM_NOW: Cues = Cues::new(
    "from now on|from here on|from this point|from today|going forward|moving forward|henceforth|\
     ^in future|in future^|^in the future|^for future|effective immediately|effective today|\
     starting today|starting now|starting next|starting this|starting tomorrow|starting monday|\
     ^as of today|^as of now|^from next|^from monday",
);
/// What makes a sentence with "from now on" news, and no rule.
pub static NEWS: Cues = Cues::new(
    "is moving forward|are moving forward|re moving forward|is going forward|be moving forward|forward with|the plan|a plan|hope*|excited|will be able|\
     should be fine|will be out|on leave|on vacation|be easier|be better|we can|\
     we could|we may|you can|he|she|less|faster|this should|won't happen|\
     shouldn't happen",
);

pub static HEDGES: Cues = Cues::new(
    "maybe|probably|perhaps|might|not sure|wish|would be|it'd be|wonder*|ideally|hopefully|imo|\
     apparently|seems|guess|what if|in theory|supposedly|said|says|saying|told|according to|\
     used to|thanks for|thank you for|thanks to|kudos|congrat*|\
     sorry|as always|like always|keeps|docs say|complain*|not mandatory",
);
pub static QUESTIONS: Cues = Cues::new(
    "^should we|^should i|^do we|^do you|^does|^did|^can we|^could we|^shall we|^is it|^is there|\
     ^are we|^are there|^must we|^why|^how|^what|^who|^where|^anyone know|whether|^when do",
);
pub static SPEAKER: Cues = Cues::new("i|im|ive|my|myself|personally");
pub static SPEAKER_ASKS: Cues = Cues::new(
    "i'd like us|i'd like every*|i want us|i want every*|i need every*|i expect|i'm asking|\
     i ask that|i want all",
);
pub static ONE_OFF: Cues = Cues::new(
    "today|tonight|tomorrow|right now|for now|just now|yet|asap|at the moment|this week*|\
     this morning|this afternoon|this evening|this time|this one|this pr|this ticket|this branch|\
     that pr|this friday|next week|by eod|by friday|by monday|by thursday|for the next|for a bit|\
     for an hour|for a few|for a while|get a chance|have a sec*|have a minute|have time|\
     when you can|now$|still|by now|shortly|soon|until further",
);
pub static PAST: Cues = Cues::new(
    "again|yesterday|last week|last night|was|were|had|did|didn't|wasn't|got|went|came|have been|\
     has been",
);
/// Words that point at one thing at hand.
pub static POINTING: Cues =
    Cues::new("this|these|those|that one|that$|it$|me|here's|there's|all the|all of");
/// "This" that is a place where rules hold.
pub static HERE: Cues = Cues::new("this channel|this repo*|this team|this project|this codebase");

pub static SCOPE: Cues = Cues::new(
    "every|each|all|any|anything|everything|whenever|always|never|ever|without|only|by default|\
     before|prior to|unless|at least|at most|within|directly|mondays|fridays|weekends|first$|per",
);
pub static CONTRAST: Cues = Cues::new("instead|rather than|^not|^never|in favor of|in favour of");
pub static CONDITIONS: Cues = Cues::new(
    "^when you|^whenever|^if you|^every time|^any time|^anytime|^each time|^before|^after|^when a|\
     ^if a|^when in doubt|*ing a|*ing an",
);
pub static EVERYONE: Cues = Cues::new(
    "^all|^every|^each|^any|^everyone|^everybody|^anyone|^anything|^everything|^no|^nobody|\
     ^nothing|^whoever|^a|^an|^new|that all|that every|that any",
);
pub static PARTICULAR: Cues = Cues::new(
    "it|this|^that|these|those|there|he|she|they|^the|things|someone|something|his|her|x",
);

pub static ALWAYS: Cues = Cues::new("^always|^never|^never ever|^don't ever|^do not ever");
pub static WE_ALWAYS: Cues = Cues::new(
    "we always|we never|we only|let's always|let's never|us to always|remember to always|\
     sure to always|please always|please never|sure you always|sure you never|\
     important to always|important to never",
);
pub static DUTY_ALWAYS: Cues = Cues::new(
    "should always|should never|must always|must never|need to always|have to always|should only|\
     must only|may only|may never|always need*|always require*|always go through|\
     always goes through|never go|never goes|always have to|always has to|never allowed|never ok|\
     never acceptable|shouldn't ever|should not ever",
);
pub static MUST: Cues =
    Cues::new("must|mustn't|shall|are to be|is to be|required to|expected to|are expected");
pub static SHOULD: Cues = Cues::new(
    "should|shouldn't|need|needs|has to|have to|require|requires|is required|are required|may not|\
     go through|goes through|go in|goes in|belong in|belongs in|live in|stay in|stays in|\
     cannot be|gets|happen only|only happen",
);
/// After a modal, these make it a guess or a tip: "must have missed it", "should be fine".
pub static GUESSES: Cues = Cues::new(
    "have done|be faster|be slower|fixing|have been|\
     have missed|have received|have gotten|have forgotten|have changed|have broken|have access|\
     have seen|ve|be a|be an|be the|be some*|be so|be really|be very|be nice|be fine|be good|\
     be ok*|be back|be done|be fixed|be ready|be able|be up|be down|be working|be running|\
     be broken|be happy|be wrong|be live|be having|\
     be getting|be there|be visible|be enough|work|see|try|read$|watch|admit|say|\
     check out|look|now|help|love|disappear|go away|go back|show up|appear",
);
pub static BANS: Cues = Cues::new(
    "not allowed|isn't allowed|aren't allowed|no longer allowed|not permitted|is forbidden|\
     are forbidden|strictly forbidden|prohibited|is banned|are banned|off limits|mandatory|\
     compulsory|not acceptable|not optional|is a must|are a must|discouraged",
);
pub static DONT: Cues = Cues::new(
    "^don't|^dont|^do not|^no one should|^let's not|^try not to|please don't|please do not|\
     reminder not to|remember not to",
);
pub static AVOID: Cues =
    Cues::new("^avoid|^prefer|^refrain from|^stop using|^let's stop|^let's avoid|^no more|^favor");
pub static MAKE_SURE: Cues = Cues::new(
    "^make sure|^ensure|^be sure|^remember to|^don't forget to|^let's make sure|please make sure|\
     please ensure|please remember to",
);
pub static REMINDS: Cues =
    Cues::new("reminder|^remember|^psa|for the record|on this team|around here");
pub static NO: Cues = Cues::new("^no|^nobody|^nothing");
pub static NO_WHEN: Cues = Cues::new(
    "on fridays|on friday|on weekends|after|without|during|before|outside|directly|to main|\
     to master|to prod*|to release|their own|in the repo|in code|in logs|in slack|in public|\
     allowed|ever|unless|until",
);
pub static NO_NEWS: Cues = Cues::new(
    "no problem*|no worries|no luck|no idea|no need|no update*|no news|no change*|no issue*|\
     no error*|no failure*|no response|no reply|no alert*|no bugs|no regression*|no rush|knows|\
     happen*|changed|broke*|works|no i|no we|no it|failed|reviewed|noticed|found|showed",
);
pub static ONLY: Cues = Cues::new("can|may|allowed|should|gets to|get to");

/// After "always", "never" or "don't", these open chat and not an order.
pub static CHAT: Cues = Cues::new(
    "mind|know|think|worry|care|miss|hesitate|panic|see|seem|feel|want|like|love|hate|have fun|\
     have a|have the|have any|have time|have enough|have to|have access|understand|remember|\
     recall|believe|bother|get me|get around|get to|get it|forget|end|need|tell me|\
     ask me|judge|sweat|stress|give up|hear|learn|look|enjoy|appreciate|welcome|\
     run into|run out|manage|struggle|talk|joke|be afraid|be sorry|stop|\
     really|even|usually|currently|do that|do it|wait for me",
);
/// What follows "always" or "never" and is no bare verb, though its ending does not show it.
pub static NOT_VERBS: Cues = Cues::new(
    "a|an|the|this|that|it|so|too|in|on|at|to|for|with|up|down|out|here|there|again|before|ever|\
     once|enough|quite|good|great|nice|fun|happy|glad|cool|awesome|best|better|easy|hard|slow|\
     late|busy|ready|worth|true|right|wrong|fine|ok|sure|free|available|handy|tough|new|more|one|\
     something|someone|gonna|gotta|been|seen|saw|heard|thought|knew|known|got|gotten|had|did|done|\
     made|went|gone|felt|found|met|meant|took|taken|came|was|were|will|would|could|can|forgot|\
     understood|built|sent|wrote|written|ran|broke|broken|left|lost|paid|spoke|x|get this|\
     get that|eat|drink|grab|order|play|win|lose|laugh|hang",
);
pub static VERBS: Cues = Cues::new(
    "accept|add|address|agree|aim|allow|announce|anonymi*|answer|apply|approve|archive|ask|assign|\
     assume|attach|avoid|back|be|block|book|branch|bring|build|bump|bundle|bypass|call|catch|cc|\
     change|check|cherry|choose|cite|clean|clear|close|comment|commit|communicate|confirm|connect|\
     consult|contact|copy|cover|create|credit|cut|declare|default|define|delete|demo|deploy|\
     describe|disable|disclose|discuss|dm|do|document|double|download|drop|edit|email|enable|\
     encrypt|escalate|escape|estimate|explain|export|expose|file|fill|fix|flag|follow|force|\
     format|forward|get|give|go|grant|handle|hard|hardcode|hide|ignore|import|include|inform|\
     install|introduce|invite|keep|label|land|leave|let|limit|link|lint|list|lock|log|loop|\
     maintain|make|mark|measure|mention|merge|message|migrate|mix|mock|modify|monitor|move|name|\
     note|notify|open|page|pair|pass|paste|pick|pin|ping|place|plan|post|prefer|prefix|prepare|\
     print|prioriti*|promise|provide|publish|pull|push|put|quote|raise|reach|read|rebase|record|\
     redact|refer|reference|release|rely|remove|rename|reply|report|request|require|resolve|\
     respond|restart|return|reuse|revert|review|rewrite|roll|rotate|route|run|sanitize|save|say|\
     schedule|self|send|set|share|ship|sign|skip|specify|split|squash|ssh|start|state|stick|store|\
     submit|support|swallow|sync|tag|take|target|tell|test|throw|touch|track|treat|triage|trust|\
     turn|update|upgrade|upload|use|validate|verify|version|wait|work|wrap|write",
);
/// Words of the trade, by which a plain request is told from everyday chat.
pub static WORK: Cues = Cues::new(
    "deploy*|merg*|review*|commit*|push*|rebas*|squash*|branch*|main|master|pr|prs|mr|mrs|\
     pull request*|ticket*|issue|issues|bug*|test*|ci|build|builds|lint*|releas*|ship*|prod|\
     production|staging|migration*|schema*|database*|db|table*|quer*|sql|api*|endpoint*|service*|\
     code*|repo*|dependenc*|librar*|package*|version*|config*|env|flag*|log|logs|logging|secret*|\
     credential*|password*|token*|key|keys|account*|access|permission*|backup*|incident*|outage*|\
     alert*|on call|oncall|hotfix*|rollback*|runbook*|postmortem*|changelog*|docs|document*|\
     readme|spec|specs|design*|customer*|client*|user data|personal data|pii|invoice*|expense*|\
     contract*|vendor*|approv*|sign off|estimate*|sprint*|standup*|meeting*|agenda*|thread*|\
     channel*|dm|dms|generated|function*|variable*|class*|component*|module*|\
     exception*|errors|timestamp*|utc|naming|tabs|comments|todo*|script*|server*|cluster*|\
     pipeline*|infra*|security|template*|feature*|changes|files|screenshot*|decision*|requests|\
     tasks|pto|legal|hire*|training|x",
);
