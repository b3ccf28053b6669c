//! Kiki's block in an instructions file. Everything here works on bytes, so that whatever lies
//! outside the block stays as it is, and adding then removing a block gives back the same file.

use std::ops::Range;

const BEGIN: &str = "<!-- kiki:guidance:begin";
const END: &str = "<!-- kiki:guidance:end -->";
const NOTICE: &str = "(Kiki rewrites this block; edit it on Kiki's page) -->";
const BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Untouchable {
    #[error(
        "its kiki:guidance markers are damaged. Leave one begin line and one end line, in that \
         order, or delete both"
    )]
    DamagedMarkers,
    #[error("it is not UTF-8 text. Save it as UTF-8")]
    NotText,
}

/// A file, and where its block is, from the first marker to the last without the final line break.
pub struct File<'a> {
    bytes: &'a [u8],
    block: Option<Range<usize>>,
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Untouchable> {
        // UTF-16, which appended UTF-8 would garble.
        if bytes.contains(&0) {
            return Err(Untouchable::NotText);
        }
        let (mut begins, mut ends) = (Vec::new(), Vec::new());
        let mut at = if bytes.starts_with(BOM) { BOM.len() } else { 0 };
        for line in bytes[at..].split_inclusive(|byte| *byte == b'\n') {
            if line.trim_ascii().starts_with(BEGIN.as_bytes()) {
                begins.push(at);
            } else if line.trim_ascii() == END.as_bytes() {
                ends.push(at + without_line_break(line).len());
            }
            at += line.len();
        }
        match (&begins[..], &ends[..]) {
            ([], []) => Ok(Self { bytes, block: None }),
            ([begin], [end]) if begin < end => Ok(Self { bytes, block: Some(*begin..*end) }),
            _ => Err(Untouchable::DamagedMarkers),
        }
    }

    /// The id of the agent that the block was written for.
    pub fn owner(&self) -> Option<&'a str> {
        let after_marker = &self.bytes[self.block.clone()?].trim_ascii()[BEGIN.len()..];
        str::from_utf8(after_marker.trim_ascii().split(u8::is_ascii_whitespace).next()?).ok()
    }

    /// The file with this text as its block, or with no block if the text is empty.
    pub fn with(&self, agent: &str, text: &str) -> Vec<u8> {
        // After a lone final CR, a bare LF would make a line break that was not there.
        let is_crlf =
            self.bytes.ends_with(b"\r") || self.bytes.windows(2).any(|two| two == b"\r\n");
        let newline = if is_crlf { "\r\n" } else { "\n" };
        let block = format!("{BEGIN} {agent} {NOTICE}\n{text}\n{END}").replace('\n', newline);
        let (block, newline) = (block.as_bytes(), newline.as_bytes());
        let Some(old) = self.block.clone() else {
            // The file goes on ending with a line break, or without one.
            return match self.bytes {
                _ if text.is_empty() => self.bytes.to_vec(),
                [] | BOM | [.., b'\n'] => [self.bytes, block, newline].concat(),
                _ => [self.bytes, newline, block].concat(),
            };
        };
        let (before, after) = (&self.bytes[..old.start], &self.bytes[old.end..]);
        match after {
            _ if !text.is_empty() => [before, block, after].concat(),
            [b'\r', b'\n', rest @ ..] | [b'\n', rest @ ..] => [before, rest].concat(),
            _ => [without_line_break(before), after].concat(),
        }
    }
}

fn without_line_break(bytes: &[u8]) -> &[u8] {
    bytes.strip_suffix(b"\r\n").or(bytes.strip_suffix(b"\n")).unwrap_or(bytes)
}

/// Text that can neither pass for a marker nor open a comment that hides what follows.
pub(super) fn inert(text: &str) -> String {
    text.replace("<!--", "<! --").replace("-->", "-- >").replace("kiki:guidance", "kiki guidance")
}
