//! Tells what a person wrote in a Markdown comment from what they quoted, pasted or linked.

use super::{normalised, redact, scrub::shows_words};

/// A comment as one plain line, scrubbed as [`super::scrub`] does.
pub fn scrub_comment(markdown: &str) -> String {
    redact(&plain_comment(markdown))
}

/// What a person wrote, with its line breaks and without quotes, code blocks or tables.
pub(crate) fn plain_comment(markdown: &str) -> String {
    let mut out = String::with_capacity(markdown.len());
    let mut fence = None;
    for line in normalised(markdown).replace("&#x20;", " ").replace("&nbsp;", " ").lines() {
        let line = line.trim();
        let mark = ["```", "~~~"].into_iter().find(|mark| line.starts_with(mark));
        if fence.is_some() {
            fence = fence.filter(|_| fence != mark);
        } else if let Some(mark) = mark {
            fence = (!line.trim_start_matches(['`', '~']).contains(mark)).then_some(mark);
        } else if !line.starts_with(['>', '|']) {
            match line.trim_start_matches('#').strip_prefix(' ') {
                Some(heading) => {
                    add_inline(heading.trim_end_matches(':'), &mut out);
                    out.push(':');
                }
                None => add_inline(line, &mut out),
            }
        }
        out.push('\n');
    }
    out
}

fn add_inline(mut rest: &str, out: &mut String) {
    while let Some(at) = rest.find(['`', '[', '*', '\\']) {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let (shown, length) = match rest.as_bytes() {
            [b'`', ..] => {
                let length = rest[1..].find('`').map_or(1, |end| end + 2);
                (&rest[..length], length)
            }
            [b'*', b'*', ..] => ("", 2),
            [b'\\', next, ..] if next.is_ascii_punctuation() => (&rest[1..2], 2),
            [b'[', ..] => link(rest).unwrap_or(("[", 1)),
            _ => (&rest[..1], 1),
        };
        out.push_str(shown);
        rest = &rest[length..];
    }
    out.push_str(rest);
}

/// What `[label](url)` shows, and its length. Each search ends at the next opening, to stay linear.
fn link(text: &str) -> Option<(&str, usize)> {
    let end = 1 + text[1..].find(['[', ']'])?;
    let target = text[end..].strip_prefix("](")?;
    let url = &target[..target.find([')', '['])?];
    target[url.len()..].starts_with(')').then_some(())?;
    let shown = match &text[1..end] {
        label if label.starts_with('@') => "[person]",
        label if shows_words(url, label) => label,
        _ => "[address]",
    };
    Some((shown, end + url.len() + 3))
}
