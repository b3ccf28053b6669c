//! A quote inside one of Kiki's sentences is marked, so that it can be left out for some readers.

/// Unicode keeps these for a program's own use. Only stored state may hold them.
const OPEN: char = '\u{fdd2}';
const CLOSE: char = '\u{fdd3}';

/// Who reads a channel outside Paperclip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readers {
    Colleagues,
    /// Another organisation reads it too, or Kiki cannot tell.
    Outsiders,
}

/// An excerpt as part of a sentence. It gets its quotation marks from [`inside`] or [`outside`].
pub fn marked(excerpt: &str) -> String {
    format!("{OPEN}{}{CLOSE}", excerpt.replace([OPEN, CLOSE], ""))
}

/// A sentence as it is shown in Paperclip.
pub fn inside(sentence: &str) -> String {
    with_one_stop(sentence).replace([OPEN, CLOSE], "\"")
}

/// As [`inside`], for all the sentences in a JSON text.
pub fn inside_json(json: &str) -> String {
    with_one_stop(json).replace([OPEN, CLOSE], "\\\"")
}

/// A sentence as these readers may see it.
pub fn outside(sentence: &str, readers: Readers) -> String {
    let sentence = with_one_stop(sentence);
    let mut pieces = sentence.split(OPEN);
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // A sentence that was cut short may have lost its closing mark.
        let (excerpt, after) = piece.split_once(CLOSE).unwrap_or((piece, ""));
        if readers == Readers::Outsiders || !excerpt.contains(char::is_alphanumeric) {
            out += "[see Paperclip]";
        } else {
            let rest = if excerpt.contains('…') { " (the rest is in Paperclip)" } else { "" };
            out += &format!("\"{}\"{rest}", excerpt.strip_suffix(" …").unwrap_or(excerpt));
        }
        out += after;
    }
    out.replace(CLOSE, "")
}

/// A quote that ends a sentence leaves the full stop to it.
fn with_one_stop(text: &str) -> String {
    text.replace(".\u{fdd3}.", "\u{fdd3}.")
}
