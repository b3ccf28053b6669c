//! Kiki's block in an instructions file. Everything here works on bytes, so that whatever lies
//! outside the block stays as it is, and adding then removing a block gives back the same file.
//!
//! Paperclip's editor saves a file as it understands its Markdown. Blank lines around the markers
//! keep it from taking one for a part of a table, a quote or a list. A block that was written
//! without them may have been saved so already, and is still recognised.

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

pub struct File<'a> {
    bytes: &'a [u8],
    block: Option<[Marker; 2]>,
}

/// Where a marker is, and its line without the line break.
#[derive(Clone)]
struct Marker {
    line: Range<usize>,
    itself: Range<usize>,
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Untouchable> {
        // UTF-16, which appended UTF-8 would garble.
        if bytes.contains(&0) {
            return Err(Untouchable::NotText);
        }
        let (mut begins, mut ends) = (Vec::new(), Vec::new());
        let mut at = if bytes.starts_with(BOM) { BOM.len() } else { 0 };
        for whole in bytes[at..].split_inclusive(|byte| *byte == b'\n') {
            let line = without_line_break(whole);
            let marker = |found: Range<usize>| Marker {
                line: at..at + line.len(),
                itself: at + found.start..at + found.end,
            };
            begins.extend(begin_in(line).map(marker));
            ends.extend(end_in(line, begins.len() > ends.len()).map(marker));
            at += whole.len();
        }
        match (&begins[..], &ends[..]) {
            ([], []) => Ok(Self { bytes, block: None }),
            ([begin], [end]) if begin.itself.end <= end.itself.start => {
                Ok(Self { bytes, block: Some([begin.clone(), end.clone()]) })
            }
            _ => Err(Untouchable::DamagedMarkers),
        }
    }

    /// The id of the agent that the block was written for.
    pub fn owner(&self) -> Option<&'a str> {
        let marker = &self.bytes[self.block.as_ref()?[0].itself.clone()];
        str::from_utf8(marker.split(u8::is_ascii_whitespace).nth(2)?).ok()
    }

    /// The file with this text as its block, or with no block if the text is empty.
    pub fn with(&self, agent: &str, text: &str) -> Vec<u8> {
        // After a lone final CR, a bare LF would make a line break that was not there.
        let is_crlf =
            self.bytes.ends_with(b"\r") || self.bytes.windows(2).any(|two| two == b"\r\n");
        let newline = if is_crlf { "\r\n" } else { "\n" };
        let block = format!("{BEGIN} {agent} {NOTICE}\n\n{text}\n\n{END}").replace('\n', newline);
        let (before, after) = self.around(newline.as_bytes());
        let (block, newline) = (block.as_bytes(), newline.as_bytes());
        // The file goes on ending with a line break, or without one.
        match (&before[..], &after[..]) {
            _ if text.is_empty() => [before, after].concat(),
            ([] | BOM, _) => [&before, block, newline, &after].concat(),
            ([.., b'\n'], _) => [&before, newline, block, newline, &after].concat(),
            _ => [&before, newline, newline, block].concat(),
        }
    }

    /// The file's own text before and after the block.
    fn around(&self, newline: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let bytes = self.bytes;
        let Some([begin, end]) = &self.block else { return (bytes.to_vec(), Vec::new()) };
        let is_own = |part: &[u8]| part.iter().any(|byte| !b" \t>|\\-*".contains(byte));
        let (head, tail) =
            (&bytes[begin.line.start..begin.itself.start], &bytes[end.itself.end..end.line.end]);
        let mut before = bytes[..begin.line.start].to_vec();
        if is_own(head) {
            // The marker was joined to a line of the file's own, which keeps its table's bars.
            let bars = &bytes[begin.itself.end..begin.line.end];
            before.extend(
                [head.trim_ascii_end(), if is_own(bars) { b"" } else { bars }, newline].concat(),
            );
        } else if self.is_spaced() && without_line_break(&before).ends_with(b"\n") {
            before.truncate(without_line_break(&before).len());
        }
        match &bytes[end.line.end..] {
            rest if is_own(tail) => (before, [tail.trim_ascii_start(), rest].concat()),
            [b'\r', b'\n', rest @ ..] | [b'\n', rest @ ..] => (before, rest.to_vec()),
            _ => (without_line_break(&before).to_vec(), Vec::new()),
        }
    }

    /// Whether Kiki put a blank line before the block, as it does after the first marker.
    fn is_spaced(&self) -> bool {
        let rest = self.block.as_ref().map_or(&[][..], |[begin, _]| &self.bytes[begin.line.end..]);
        rest.starts_with(b"\n\n") || rest.starts_with(b"\r\n\r\n")
    }
}

/// Within a line, only the whole marker counts: the file's own text may well mention its start.
fn begin_in(line: &[u8]) -> Option<Range<usize>> {
    let start = find(line, BEGIN)?;
    let whole = find(&line[start..], NOTICE).map(|at| start + at + NOTICE.len());
    let is_alone = line[..start].trim_ascii().is_empty();
    let end =
        whole.or(is_alone.then_some(line.len())).filter(|_| !line[..start].ends_with(b"`"))?;
    Some(start - usize::from(line[..start].ends_with(b"\\"))..end)
}

fn end_in(line: &[u8], is_in_block: bool) -> Option<Range<usize>> {
    let start = find(line, END)?;
    (is_in_block || line.trim_ascii() == END.as_bytes()).then_some(start..start + END.len())
}

fn find(line: &[u8], text: &str) -> Option<usize> {
    line.windows(text.len()).position(|window| window == text.as_bytes())
}

fn without_line_break(bytes: &[u8]) -> &[u8] {
    bytes.strip_suffix(b"\r\n").or(bytes.strip_suffix(b"\n")).unwrap_or(bytes)
}

/// Text that can neither pass for a marker nor open a comment that hides what follows.
pub(super) fn inert(text: &str) -> String {
    let closed = text.rfind("-->").unwrap_or(0);
    let text = text[..closed].to_owned() + &text[closed..].replace("<!--", "<! --");
    text.replace("kiki:guidance", "kiki guidance")
}
