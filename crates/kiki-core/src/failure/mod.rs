//! What the error of a failed run means: its kind, what it is like, and when a limit resets.

mod categories;
mod codes;
mod kinds;
mod likeness;
mod phrases;
mod reset;
mod signs;
mod words;

pub use kinds::Kind;
pub use likeness::likeness;
use phrases::Sign;
pub use reset::{FURTHEST_RESET, reset_time};

/// What an error can mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Meaning {
    /// Likeliest first: one if it is known, and none if it is unknown.
    pub kinds: Vec<Kind>,
    /// What an operator can do. It claims no more than `kinds`.
    pub advice: String,
}

impl Meaning {
    /// The only kind, or else `Unknown`.
    pub fn kind(&self) -> Kind {
        if let [only] = self.kinds[..] { only } else { Kind::Unknown }
    }
}

/// `adapter` is Paperclip's name for it, such as `codex_local`.
pub fn meaning(adapter: &str, code: Option<&str>, family: Option<&str>, words: &str) -> Meaning {
    let (category, words) = categories::split(words).unwrap_or(("", words));
    let (possible, advice) = categories::meanings(adapter, category);
    // A hint may choose among a category's meanings, but only a plain statement overrules it.
    let fits =
        |sign: &Sign| !sign.is_hint() || possible.is_empty() || possible.contains(&sign.kind());
    let said = signs::strongest(words).filter(fits);
    let coded = [code, family].into_iter().flatten().find_map(codes::kind);
    let kind = match (coded, said.map(Sign::kind)) {
        (None, None) => return Meaning { kinds: possible.to_vec(), advice: advice.into() },
        // Adapters guess these two codes from keywords, and give them to other faults too.
        (Some(Kind::Login), _) if said == Some(Sign::SpentPlan) => Kind::Limit,
        (Some(Kind::Provider), Some(kind)) if !matches!(kind, Kind::Timeout | Kind::Unknown) => {
            kind
        }
        (Some(kind), _) | (None, Some(kind)) => kind,
    };
    let advice = code.and_then(|code| codes::advice(adapter, code)).unwrap_or(kind.advice());
    let kinds = Vec::from_iter(Some(kind).filter(|kind| *kind != Kind::Unknown));
    Meaning { kinds, advice: advice.into() }
}

/// Whether a text is Paperclip's sentence for a category of failure.
pub fn is_category(text: &str) -> bool {
    text.starts_with("ACP agent ") && categories::split(text).is_some()
}
