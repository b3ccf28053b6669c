//! Lower-case words with one space between them: the form in which cues are looked for.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Script {
    /// Digits, and any other script that puts spaces between words.
    Latin,
    Hangul,
    Hiragana,
    Katakana,
    Kanji,
}

/// A run of one script, and the text that it was written in.
pub(crate) struct Word<'a> {
    pub folded: &'a str,
    pub script: Script,
    text: &'a str,
    start: usize,
    end: usize,
}

impl Word<'_> {
    pub fn before(&self) -> &str {
        &self.text[..self.start]
    }

    pub fn written(&self) -> &str {
        &self.text[self.start..self.end]
    }

    pub fn after(&self) -> &str {
        &self.text[self.end..]
    }
}

fn script(c: char) -> Option<Script> {
    match c {
        '\u{ac00}'..='\u{d7a3}' | '\u{3131}'..='\u{318e}' => Some(Script::Hangul),
        '\u{3041}'..='\u{3096}' => Some(Script::Hiragana),
        '\u{30a1}'..='\u{30fa}' | 'ー' => Some(Script::Katakana),
        '\u{4e00}'..='\u{9fff}' | '々' => Some(Script::Kanji),
        _ => c.is_alphanumeric().then_some(Script::Latin),
    }
}

pub(crate) fn is_cjk(c: char) -> bool {
    !c.is_ascii() && script(c).is_some_and(|script| script != Script::Latin)
}

/// Composes the accents, Hangul and kana that some systems send in parts, and gives half-width
/// kana and full-width letters their usual form.
pub fn normalised(text: &str) -> Cow<'_, str> {
    let is_unusual = |c| {
        matches!(c, '\u{300}'..='\u{36f}' | '\u{1100}'..='\u{11ff}' | '\u{3099}'..='\u{309a}')
            || matches!(c, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' | '\u{ff66}'..='\u{ff9f}')
    };
    if !text.is_ascii() && text.chars().any(is_unusual) {
        text.chars().map(usual_width).nfc().collect::<String>().into()
    } else {
        text.into()
    }
}

/// What NFKC would do for these two ranges, without its tables in the component.
fn usual_width(c: char) -> char {
    const KANA: &str = "ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチ\
        ツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン\u{3099}\u{309a}";
    let usual = match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0),
        '\u{ff66}'..='\u{ff9f}' => KANA.chars().nth(c as usize - 0xff66),
        _ => None,
    };
    usual.unwrap_or(c)
}

/// Appends the words of `text` to `out`, each followed by a space unless Japanese runs on, and
/// shows each to `see`.
pub(crate) fn fold(text: &str, out: &mut String, mut see: impl FnMut(Word)) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        let (start, folded_start) = (at, out.len());
        let mut run = None;
        let mut next = None;
        while let Some(&byte) = bytes.get(at) {
            if byte.is_ascii() {
                if !byte.is_ascii_alphanumeric() || run.is_some_and(|run| run != Script::Latin) {
                    break;
                }
                let length = bytes[at..].iter().take_while(|b| b.is_ascii_alphanumeric()).count();
                let from = out.len();
                out.push_str(&text[at..at + length]);
                out[from..].make_ascii_lowercase();
                (run, at) = (Some(Script::Latin), at + length);
                continue;
            }
            let Some(c) = text[at..].chars().next() else { break };
            let Some(script) = script(c) else { break };
            if run.is_some_and(|run| run != script) {
                next = Some(script);
                break;
            }
            match script {
                Script::Latin => out.extend(c.to_lowercase()),
                _ => out.push(c),
            }
            (run, at) = (Some(script), at + c.len_utf8());
        }
        let Some(script) = run else {
            at = text.ceil_char_boundary(at + 1);
            continue;
        };
        see(Word { folded: &out[folded_start..], script, text, start, end: at });
        if script == Script::Latin || next.is_none_or(|next| next == Script::Latin) {
            out.push(' ');
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(text: &str) -> String {
        let mut out = String::new();
        fold(&normalised(text), &mut out, |_| {});
        out
    }

    #[test]
    fn case_and_punctuation_are_dropped() {
        assert_eq!(folded("Don’t *DÉPLOYER*, ok?"), "don t déployer ok ");
    }

    #[test]
    fn japanese_runs_on_and_latin_stands_apart() {
        assert_eq!(folded("必ずPRをレビュー。"), "必ず pr をレビュー ");
    }

    #[test]
    fn widths_change_as_in_nfkc() {
        for c in ('！'..='～').chain('\u{ff66}'..='\u{ff9f}') {
            assert_eq!(Some(usual_width(c)), c.nfkc().next());
        }
    }

    #[test]
    fn decomposed_and_half_width_text_folds_as_usual() {
        assert_eq!(folded("De\u{301}sormais ﾃﾞﾌﾟﾛｲ"), folded("Désormais デプロイ"));
    }
}
