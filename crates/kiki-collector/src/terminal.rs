//! What people see. Text from Slack, a zip or a server goes through [`printable`] first.

use std::io::{Result, Write};

use indicatif::HumanCount;
use kiki_signals::Finding;
use kiki_signals::WEEKDAYS;

use crate::report::{Report, Rhythm};

const CONVENTIONS_SHOWN: usize = 15;
const CHART_WIDTH: u64 = 40;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// One line, with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    let harmless = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        c if steers_terminal(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(harmless).collect()
}

/// Control codes, and the marks that reorder text.
fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// JSON is read in terminals too, and serde escapes only the control codes below a space.
pub fn write_json(out: &mut impl Write, report: &Report) -> Result<()> {
    let json = serde_json::to_string(report)?;
    let mut written = 0;
    for (at, c) in json.char_indices().filter(|(_, c)| steers_terminal(*c)) {
        write!(out, "{}\\u{:04x}", &json[written..at], u32::from(c))?;
        written = at + c.len_utf8();
    }
    writeln!(out, "{}", &json[written..])
}

pub fn write_summary(out: &mut impl Write, report: &Report) -> Result<()> {
    let counts = report.counts;
    let [messages, human, bot, system, empty] =
        [counts.messages, counts.human, counts.bot, counts.system, counts.empty].map(HumanCount);
    writeln!(
        out,
        "Messages: {messages} ({human} human, {bot} bot, {system} system, {empty} empty)"
    )?;
    write_rhythm(out, &report.rhythm)?;

    writeln!(out, "\nPatterns")?;
    for pattern in &report.profile.patterns {
        let (count, confidence) = (HumanCount(pattern.count), pattern.confidence);
        let is_of_several =
            matches!(pattern.finding, Finding::Tools { .. } | Finding::Topics { .. });
        let (says, each) =
            (printable(&pattern.says), if is_of_several { "each at least " } else { "" });
        writeln!(out, "  {says} [{each}{count} seen, confidence {confidence:.2}]")?;
    }
    if report.profile.patterns.is_empty() {
        writeln!(out, "  None: there is too little recent history to tell.")?;
    }

    writeln!(out, "\nCandidate conventions, newest first")?;
    for rule in report.conventions.iter().take(CONVENTIONS_SHOWN) {
        let [text, channel, link] =
            [&rule.text, &rule.channel_name, &rule.link].map(|s| printable(s));
        writeln!(out, "  {text}\n    #{channel}  {link}")?;
    }
    match report.conventions.len() {
        0 => writeln!(out, "  None found.")?,
        all if all > CONVENTIONS_SHOWN => {
            writeln!(out, "  …and {} more, which --json lists.", all - CONVENTIONS_SHOWN)?;
        }
        _ => {}
    }

    match report.pushed {
        None => writeln!(out, "\nNothing was sent to Kiki. Add --push URL --company ID to do so."),
        Some(true) => writeln!(out, "\nKiki confirmed that it merged the patch."),
        // The reason follows on stderr.
        Some(false) => Ok(()),
    }
}

fn write_rhythm(out: &mut impl Write, rhythm: &Rhythm) -> Result<()> {
    if rhythm.busiest_hour.is_none() {
        return Ok(());
    }
    writeln!(out, "\nWorking hours: human messages by hour, {}", rhythm.time_zone)?;
    write_chart(out, &rhythm.by_hour, |hour| format!("{hour:02}:00"))?;
    writeln!(out, "\nWorking days")?;
    write_chart(out, &rhythm.by_day, |day| WEEKDAYS[day].to_owned())
}

fn write_chart(out: &mut impl Write, counts: &[u32], label: fn(usize) -> String) -> Result<()> {
    let peak = u64::from(counts.iter().copied().max().unwrap_or(0)).max(1);
    let digits = HumanCount(peak).to_string().len();
    for (row, count) in counts.iter().map(|count| u64::from(*count)).enumerate() {
        // Rounded up, so that a quiet hour does not look like a silent one.
        let eighths = (count * CHART_WIDTH * 8).div_ceil(peak) as usize;
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        let mark = if count == peak { " busiest" } else { "" };
        let line =
            format!("  {:<9} {:>digits$} {bar}{mark}", label(row), HumanCount(count).to_string());
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
