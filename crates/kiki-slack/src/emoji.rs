//! Emoji names.

/// One name for each emoji that Kiki reads: no colons, no skin tone and no alias.
pub fn normalise(name: &str) -> &str {
    let name = name.trim_matches(':');
    match name.split_once("::").map_or(name, |(base, _tone)| base) {
        "thumbsup" | "thumbsup_all" => "+1",
        "thumbsdown" => "-1",
        base => base,
    }
}
