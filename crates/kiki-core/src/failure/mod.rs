//! What the error of a failed run means: its kind, what it is like, and when a limit resets.

mod categories;
mod kinds;
mod likeness;
mod phrases;
mod reset;
mod signs;
mod words;

pub use kiki_signals::without_secrets;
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
    let (kinds, advice) = match kind(code, family, words) {
        Kind::Unknown => categories::meanings(adapter, category),
        kind => (&[kind][..], kind.advice()),
    };
    Meaning { kinds: kinds.to_vec(), advice: advice.to_owned() }
}

/// Whether a text is Paperclip's sentence for a category of failure.
pub fn is_category(text: &str) -> bool {
    text.starts_with("ACP agent ") && categories::split(text).is_some()
}

/// Codes that say at which stage a run failed, or that adapters give to many different faults.
/// Each has the kind to assume when the words name none.
const GENERAL_CODES: [(&str, Kind); 4] = [
    ("transient_upstream", Kind::Provider),
    ("session_init_failed", Kind::SetUp),
    ("setup_failed", Kind::SetUp),
    ("backend_unavailable", Kind::SetUp),
];

/// The kind that a run's error code or error family names, or else the one that its words name.
pub fn kind(code: Option<&str>, family: Option<&str>, words: &str) -> Kind {
    let mut assumed = None;
    for label in [code, family].into_iter().flatten() {
        match GENERAL_CODES.iter().find(|(ending, _)| label.ends_with(ending)) {
            Some((_, kind)) => assumed = assumed.or(Some(*kind)),
            None => match signs::strongest(label).map(Sign::kind) {
                None | Some(Kind::Unknown) => {}
                Some(kind) => return kind,
            },
        }
    }
    match (signs::strongest(words).map(Sign::kind), assumed) {
        // It was the provider that took too long, and not the run.
        (Some(Kind::Timeout), Some(Kind::Provider)) => Kind::Provider,
        (named, _) => named.or(assumed).unwrap_or(Kind::Unknown),
    }
}

/// Whether the words name a limit without saying which, so that a full context fits them as well
/// as a spent quota.
pub fn may_be_context(words: &str) -> bool {
    signs::strongest(words) == Some(Sign::SomeLimit)
}
