//! The marks around an issue's name leave Kiki only in its stored state.

use super::{Checker, Promised};
use crate::journal::{Entry, Fact, KIKI, REFERENCE_MARKS};

pub struct References;

impl Checker for References {
    fn see(&mut self, entry: &Entry, _: &Promised) -> Option<String> {
        let unshown = match &entry.fact {
            Fact::Shown { text } | Fact::Created { description: text } => text.as_str(),
            _ => "",
        };
        let texts = [entry.text.as_str(), unshown];
        let line = texts.into_iter().flat_map(str::lines).find(|it| it.contains(REFERENCE_MARKS));
        let mark = line.filter(|_| entry.who == KIKI)?.find(REFERENCE_MARKS)?;
        Some(format!(
            "an unresolved reference: {:?}",
            String::from_iter(line?[mark..].chars().take(40))
        ))
    }
}
