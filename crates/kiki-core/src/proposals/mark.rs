//! The mark on a proposal's issue: a digest of its title and of each path. The tracker keeps it
//! for good, so a repeat is known after the ledger has forgotten it or a person has retitled it.

use kiki_signals::normalised;

use crate::text::fingerprint;

/// `title:path,path`. `paths` are where the cited paths really lead, from the workspace.
pub fn of(title: &str, paths: &[String]) -> String {
    let digest = |text: &str| format!("{:08x}", fingerprint(text));
    let paths: Vec<_> = paths.iter().map(|path| digest(&path.to_lowercase())).collect();
    format!("{}:{}", digest(&essence(title)), paths.join(","))
}

/// The same title about any of the same paths. "Remove dead code" may be proposed for other files.
pub fn repeats(one: &str, other: &str) -> bool {
    let Some(((title, paths), (other_title, other_paths))) =
        one.split_once(':').zip(other.split_once(':'))
    else {
        return false;
    };
    title == other_title && paths.split(',').any(|path| other_paths.split(',').any(|p| p == path))
}

/// A title without its letter case, spacing and punctuation.
pub fn essence(title: &str) -> String {
    normalised(title).chars().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()).collect()
}
