//! What a recording keeps of a run's error: enough to tell its kind and its reset time.

use std::collections::HashSet;
use std::sync::LazyLock;

use chrono::DateTime;
use chrono_tz::Tz;

const MOST_WORDS: usize = 60;
/// Stands for a word that is not kept.
const BLANK: &str = "xx";

/// The stock words of adapters' and providers' errors.
static STOCK_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("error_words.txt").split_whitespace().collect());

/// `CODE: MESSAGE`, with every word blanked but for stock words, times and short numbers.
pub fn blank_error(code: Option<&str>, message: &str) -> String {
    let is_code = |code: &&str| code.chars().all(|it| it.is_ascii_lowercase() || it == '_');
    let code = code.filter(is_code).filter(|code| !code.is_empty()).unwrap_or("failed");
    let words = message.split_whitespace().take(MOST_WORDS);
    let words: Vec<_> = words.map(|word| if is_harmless(word) { word } else { BLANK }).collect();
    format!("{code}: {}", words.join(" ")).trim_end_matches([':', ' ']).into()
}

fn is_harmless(word: &str) -> bool {
    let word = word.trim_matches(|it: char| it.is_ascii_punctuation() || it == '·');
    let lower = word.to_lowercase();
    let number = lower.trim_end_matches(['a', 'p', 'm', 'h', 's']);
    let is_short_number = |part: &str| part.len() <= 4 && part.parse::<u16>().is_ok();
    lower.is_empty()
        || lower.split(['_', '-']).all(|part| STOCK_WORDS.contains(part))
        || (number.len() <= 8 && number.split(':').all(is_short_number))
        || word.parse::<Tz>().is_ok()
        || DateTime::parse_from_rfc3339(word).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_keeps_its_reset_time_and_zone() {
        let message = "hit your session limit · resets 2:30am (Europe/Paris)";
        assert_eq!(blank_error(Some("a_code"), message), format!("a_code: {message}"));
    }

    #[test]
    fn names_paths_addresses_and_keys_are_blanked() {
        let message =
            "Dorothea cannot reach 10.0.0.5 /srv/test/config PAP-429 sk-ant-12345 8812345";
        assert_eq!(blank_error(Some("Acme"), message), "failed: xx cannot reach xx xx xx xx xx");
    }
}
