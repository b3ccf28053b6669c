//! Tells what a person wrote in a Markdown comment from what they quoted, pasted or linked.

use std::borrow::Cow;

use super::{normalised, redact_comment, scrub::shows_words};

/// A comment as one plain line, without secrets, e-mail addresses and mentions of people.
pub fn scrub_comment(markdown: &str) -> String {
    redact_comment(&plain_comment(markdown))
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
                None => add_inline(without_addressee(line), &mut out),
            }
        }
        out.push('\n');
    }
    out
}

/// "@Ada never force-push" is said to Ada, where "@Ada reviews every PR" is about her.
fn without_addressee(line: &str) -> &str {
    let opening = line.starts_with('[').then(|| link(line)).flatten();
    let mention = opening.filter(|(_, length)| line[..*length].contains("](agent:"));
    let rest = mention.map_or("", |(_, length)| &line[length..]);
    let word = rest.split(' ').nth(1).unwrap_or_default();
    let is_verb = ["must", "should", "will", "can", "may", "and"].contains(&word)
        || word.ends_with('s') && !["always", "pls", "this"].contains(&word);
    let is_addressed = rest.starts_with([',', ':']) || rest.starts_with(' ') && !is_verb;
    if is_addressed { rest.trim_start_matches([',', ':', ' ']) } else { line }
}

fn add_inline(mut rest: &str, out: &mut String) {
    while let Some(at) = rest.find(['`', '[', '*', '\\']) {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let (shown, length) = match rest.as_bytes() {
            [b'`', ..] => {
                let length = rest[1..].find('`').map_or(1, |end| end + 2);
                (rest[..length].into(), length)
            }
            [b'*', b'*', ..] => ("".into(), 2),
            [b'\\', next, ..] if next.is_ascii_punctuation() => (rest[1..2].into(), 2),
            [b'[', ..] => link(rest).unwrap_or(("[".into(), 1)),
            _ => (rest[..1].into(), 1),
        };
        out.push_str(&shown);
        rest = &rest[length..];
    }
    out.push_str(rest);
}

/// What `[label](url)` shows, and its length. Each search ends at the next opening, to stay linear.
fn link(text: &str) -> Option<(Cow<'_, str>, usize)> {
    let end = 1 + text[1..].find(['[', ']'])?;
    let target = text[end..].strip_prefix("](")?;
    let url = &target[..target.find([')', '['])?];
    target[url.len()..].starts_with(')').then_some(())?;
    let length = end + url.len() + 3;
    // Paperclip's editor escapes the signs in both halves of a link that was typed out.
    let (label, url) = (text[1..end].replace('\\', ""), &url.replace('\\', ""));
    let shown = match &*label {
        label if url.starts_with("agent:") => label.trim_start_matches('@').into(),
        label if label.starts_with('@') && !url.starts_with("project:") => "[person]".into(),
        label if !url.starts_with("http") => label.into(),
        label if shows_words(url, label) => format!("{label} ({url})"),
        _ => url.into(),
    };
    Some((Cow::Owned(shown), length))
}
