//! Tells what a person wrote from what they quoted, pasted or linked.

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Piece<'a> {
    Prose(&'a str),
    /// Inline code, without its backticks.
    Code(&'a str),
    CodeBlock,
    /// What stands between `<` and `>`: a link, a mention or a channel.
    Reference(&'a str),
    /// An emoji's name.
    Emoji(&'a str),
    Quote,
}

pub(crate) fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut at = 0;
    let mut waiting = None;
    std::iter::from_fn(move || {
        if waiting.is_some() {
            return waiting.take();
        }
        let start = at;
        while let Some(skipped) = text.as_bytes()[at..].iter().position(|byte| opens_markup(*byte))
        {
            let found = at + skipped;
            let Some((piece, length)) = markup_at(text, start, found) else {
                at = found + 1;
                continue;
            };
            at = found + length;
            if found == start {
                return Some(piece);
            }
            waiting = Some(piece);
            return Some(Piece::Prose(&text[start..found]));
        }
        at = text.len();
        (start < at).then(|| Piece::Prose(&text[start..]))
    })
}

fn opens_markup(byte: u8) -> bool {
    matches!(byte, b'`' | b'<' | b'>' | b'&' | b':')
}

/// The markup that opens at `at`, after the prose from `start`, and its length in bytes.
fn markup_at(text: &str, start: usize, at: usize) -> Option<(Piece<'_>, usize)> {
    let rest = &text[at..];
    let opens_line = at == 0 || text.as_bytes()[at - 1] == b'\n';
    match rest.as_bytes()[0] {
        b'`' if rest.starts_with("```") => {
            Some((Piece::CodeBlock, rest[3..].find("```").map_or(rest.len(), |end| end + 6)))
        }
        b'`' => enclosed(rest, b'`').map(|code| (Piece::Code(code), code.len() + 2)),
        b'<' => enclosed(rest, b'>')
            .filter(|inner| inner.starts_with(['@', '#', '!']) || inner.contains(':'))
            .map(|inner| (Piece::Reference(inner), inner.len() + 2)),
        b':' => {
            let is_name =
                |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'+' | b'-');
            let length = rest.bytes().skip(1).take_while(is_name).count();
            // Not the middle of `10:30:00`, `user:password:host` or `std::fs::read`.
            let is_apart =
                !text[start..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ':');
            (length > 0 && is_apart && rest[1 + length..].starts_with(':'))
                .then(|| (Piece::Emoji(&rest[1..=length]), length + 2))
        }
        _ if opens_line && (rest.starts_with("&gt;&gt;&gt;") || rest.starts_with(">>>")) => {
            Some((Piece::Quote, rest.len()))
        }
        _ if opens_line && (rest.starts_with("&gt;") || rest.starts_with('>')) => {
            Some((Piece::Quote, rest.find('\n').unwrap_or(rest.len())))
        }
        _ => [("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")]
            .into_iter()
            .find(|(entity, _)| rest.starts_with(entity))
            .map(|(entity, character)| (Piece::Prose(character), entity.len())),
    }
}

/// What stands between the first byte and `close`. The search ends with the line or at a second
/// opening, which keeps a text full of openings linear.
fn enclosed(text: &str, close: u8) -> Option<&str> {
    let open = text.as_bytes()[0];
    let end = 1 + text.bytes().skip(1).position(|byte| [close, open, b'\n'].contains(&byte))?;
    (text.as_bytes()[end] == close).then(|| &text[1..end])
}

/// A bulleted or numbered line, without its bullet or number.
pub(crate) fn list_item(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let item = if unnumbered.len() < line.len() {
        unnumbered.strip_prefix(['.', ')'])?.strip_prefix(' ')
    } else {
        line.strip_prefix(['•', '◦', '・', '▪'])
            .or(line.strip_prefix("- "))
            .or(line.strip_prefix("* "))
    };
    item.map(str::trim_start)
}

#[cfg(test)]
mod tests {
    use super::{Piece::*, *};

    #[test]
    fn markup_is_told_from_prose() {
        let found: Vec<_> = pieces("&gt; old\n<@U1> run `ls` &amp; ```x``` :tada:").collect();
        let expected = [
            Quote,
            Prose("\n"),
            Reference("@U1"),
            Prose(" run "),
            Code("ls"),
            Prose(" "),
            Prose("&"),
            Prose(" "),
            CodeBlock,
            Prose(" "),
            Emoji("tada"),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn emoji_need_no_space_between_them() {
        let found: Vec<_> = pieces(":joy::wave::skin-tone-2:").collect();
        assert_eq!(found, [Emoji("joy"), Emoji("wave"), Emoji("skin-tone-2")]);
    }

    #[test]
    fn stray_punctuation_stays_prose() {
        let text = "at 10:30:00, a < b > c, std::fs::read & one `";
        assert_eq!(pieces(text).collect::<Vec<_>>(), [Prose(text)]);
    }
}
