//! What the settings page calls each setting.

/// A key and its label on each line, generated from the fields.
const LABELS: &str = include_str!("labels.tsv");

/// The label of a dotted key, such as `Stalled after`. A key that is no setting stands for itself.
pub fn label(key: &str) -> &str {
    LABELS.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('\t')).unwrap_or(key)
}

/// A complaint about a setting, for people who use the page and for those who use the API.
pub fn about(key: &str, complaint: impl std::fmt::Display) -> String {
    match label(key) {
        label if label == key => format!("{key}: {complaint}"),
        label => format!("{label} ({key}): {complaint}"),
    }
}
