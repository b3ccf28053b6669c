//! Other people's text, made fit for Kiki's sentences.

/// One line of at most `limit` characters, ending in `…` if it was cut.
pub fn one_line(text: &str, limit: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if line.chars().count() <= limit {
        return line;
    }
    line.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// Text that Markdown shows as written: it forms no link, image, tag or mention.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if "\\`*_[]<>#|~&@".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// `1 run`, `3 runs`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(0) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// `$12.05`.
pub fn dollars(cents: u64) -> String {
    format!("${}.{:02}", cents / 100, cents % 100)
}

/// The first few, and how many more there are of `total`.
pub fn few(
    all: impl Iterator<Item = String>,
    total: usize,
    most: usize,
    separator: &str,
) -> String {
    let mut named: Vec<_> = all.take(most).collect();
    if total > named.len() {
        named.push(format!("and {} more", total - named.len()));
    }
    named.join(separator)
}

/// FNV-1a. It is stored, and the standard library's hash may change between releases.
pub fn fingerprint(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
