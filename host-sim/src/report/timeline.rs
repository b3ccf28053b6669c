//! The timeline as text: a line for each thing that happened, with repeats folded.

use super::{Line, counted};
use crate::time::Span;

const LONGEST_TEXT: usize = 160;
/// The most instants that one round of a repeat may span.
const LONGEST_CYCLE: usize = 4;
/// From this many, lines that differ only by their issue become one.
const CROWD: usize = 6;

pub(super) fn render(lines: &[Line], full: bool) -> String {
    let mut rows = Vec::new();
    let instants: Vec<&[Line]> = lines.chunk_by(|a, b| a.at == b.at).collect();
    let mut rest = instants.as_slice();
    while !rest.is_empty() {
        let (period, repeats) = if full { (1, 0) } else { cycle(rest) };
        let before = rows.len();
        rest[..period].iter().for_each(|instant| add_instant(&mut rows, instant, full));
        let covered = period * (repeats + 1);
        if repeats > 0 {
            let what = counted(rows.len() - before, "line");
            let (times, until) = (counted(repeats, "more time"), Span(rest[covered - 1][0].at));
            let text = format!("({what} above, {times} until {until})");
            rows.push([String::new(), String::new(), String::new(), text]);
        }
        rest = &rest[covered..];
    }
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let [time_width, who_width, issue_width] = [0, 1, 2].map(width);
    let line = |[time, who, issue, text]: &[String; 4]| {
        format!("{time:>time_width$}  {who:who_width$}  {issue:issue_width$}  {text}\n")
    };
    rows.iter().map(line).collect()
}

/// How many instants make up the round that starts here, and how often it comes again.
fn cycle(instants: &[&[Line]]) -> (usize, usize) {
    let same = |a: &[Line], b: &[Line]| {
        let alike = |(a, b): (&Line, &Line)| (a.who, a.issue, &a.text) == (b.who, b.issue, &b.text);
        a.len() == b.len() && a.iter().zip(b).all(alike)
    };
    let repeats = |period: usize| {
        let pairs = instants.iter().zip(instants.iter().skip(period));
        pairs.take_while(|(a, b)| same(a, b)).count() / period
    };
    let mut cycles = (1..=LONGEST_CYCLE).map(|period| (period, repeats(period)));
    cycles.find(|(_, repeats)| *repeats > 1).unwrap_or((1, 0))
}

fn add_instant(rows: &mut Vec<[String; 4]>, lines: &[Line], full: bool) {
    let mut time = Span(lines[0].at).to_string();
    for crowd in lines.chunk_by(|a, b| (a.who, &a.text) == (b.who, &b.text)) {
        let folded = !full && crowd.len() >= CROWD;
        for line in if folded { &crowd[..1] } else { crowd } {
            let mut text = one_line(&line.text);
            let limit = if line.is_failure { 8 * LONGEST_TEXT } else { LONGEST_TEXT };
            if let Some((end, _)) = text.char_indices().nth(limit).filter(|_| !full) {
                text.replace_range(end.., "…");
            }
            if folded {
                let last = crowd[crowd.len() - 1].issue.map(|id| format!(", to {}", one_line(id)));
                text += &format!(" (and {} more{})", crowd.len() - 1, last.unwrap_or_default());
            }
            let issue = one_line(line.issue.unwrap_or_default());
            rows.push([std::mem::take(&mut time), one_line(line.who), issue, text]);
        }
    }
}

/// Nobody's text can break a line or steer the terminal.
pub(super) fn one_line(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words.replace(char::is_control, "\u{fffd}")
}
