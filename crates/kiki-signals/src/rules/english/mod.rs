//! Rules in English.

mod chat;
mod corrections;
mod forms;
mod general;
mod norms;
mod statements;
mod team;
mod words;

pub use chat::in_chat;
pub use corrections::{complains, to_agent};

pub const TRIGGERS: &str = "always|never|ever|must|mustn't|shall|should|shouldn't|need|needs|\
    has to|have to|to be|requir*|expect*|may|cannot|don't|dont|do not|not to|let's not|use|no|\
    nobody|nothing|only|every|each|all|any|anything|anytime|everything|whenever|when|if|before|\
    after|prior|without|unless|within|least|at most|by default|directly|per|first|mondays|fridays|\
    weekends|instead|rather|favo*|avoid|prefer|refrain|stop|sure|ensure|remember|reminder|psa|\
    keep|rule*|polic*|convention*|guideline*|norm|norms|standard*|agree*|decision|process|\
    practice|style|enforce|habit|definition|negotiable|forward|henceforth|future|effective|\
    starting|from now|from here|from this|from today|from next|from monday|as of|allowed|\
    permitted|acceptable|optional|forbidden|prohibited|banned|limits|mandatory|compulsory|\
    discouraged|through|go in|goes in|belong*|live in|stay in|stays in|the record|this team|\
    around here|this channel|decided|default|please|pls|kindly|we|can't|supposed|\
    ask|is for|go to|goes to|once|told|again|preferred|welcome|land|ok|okay|guide|just|next time|closed|get|\
    will not|won't|made|patient|at a time|pastebin|official|place|way|important|recommend*|\
    follow|sign";
