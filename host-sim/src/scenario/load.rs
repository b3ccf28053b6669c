//! Reads a scenario or a recording, and traces a mistake back to its line.

use std::io::Read;
use std::path::Path;

use serde_json::Value;
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{Scenario, validate};

const LARGEST_SCENARIO_MB: u64 = 16;
const LARGEST_RECORDING_MB: u64 = 128;
/// Reading takes a kilobyte for each table and a hundred bytes for each value, however short.
const MOST_TABLES: usize = 300_000;
const MOST_VALUES: usize = 1_000_000;

/// Input that cannot be replayed. It ends the command with exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

/// A checked scenario, with the text that it came from.
pub struct ScenarioFile {
    pub name: String,
    pub scenario: Scenario,
    pub is_recording: bool,
    text: String,
}

impl ScenarioFile {
    pub fn read(path: &Path) -> Result<Self, BadInput> {
        let name = path.display().to_string();
        let limit = if is_recording(&name) { LARGEST_RECORDING_MB } else { LARGEST_SCENARIO_MB };
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take((limit << 20) + 1).read_to_end(&mut bytes))
            .map_err(|error| BadInput(format!("{name}: {error}")))?;
        if bytes.len() as u64 > limit << 20 {
            return Err(BadInput(format!("{name}: larger than the limit of {limit} MB")));
        }
        let text = String::from_utf8(bytes).map_err(|error| {
            let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
            bad_line(&name, line, "not UTF-8 text: save the file as UTF-8")
        })?;
        Self::parse(&name, &text)
    }

    pub fn parse(name: &str, text: &str) -> Result<Self, BadInput> {
        let text = text.trim_start_matches('\u{feff}');
        // No TOML document starts with a brace.
        let is_recording = is_recording(name) || text.trim_start().starts_with('{');
        let scenario =
            if is_recording { from_json_lines(name, text)? } else { from_toml(name, text)? };
        let file = ScenarioFile { name: name.into(), scenario, is_recording, text: text.into() };
        match validate::check(&file.scenario) {
            Ok(()) => Ok(file),
            Err(mistake) => Err(file.blame(&mistake.path, &mistake.cause)),
        }
    }

    /// An error that points at a dotted path such as `steps.3.comment.issue`.
    pub fn blame(&self, path: &str, cause: &str) -> BadInput {
        bad_line(&self.name, self.line_of(path), cause)
    }

    /// The line of the path, or of as much of it as the file has.
    pub fn line_of(&self, path: &str) -> usize {
        if self.is_recording {
            let step = path.strip_prefix("steps.").and_then(|rest| rest.split('.').next());
            let index = step.and_then(|index| index.parse::<usize>().ok()).map_or(0, |n| n + 1);
            return filled_lines(&self.text).nth(index).map_or(1, |(number, _)| number);
        }
        let Ok(root) = DeTable::parse(&self.text) else { return 1 };
        let root = DeValue::Table(root.into_inner());
        let (mut node, mut offset) = (&root, 0);
        for key in path.split('.') {
            let child =
                key.parse::<usize>().map_or_else(|_| node.get(key), |index| node.get(index));
            let Some(child) = child else { break };
            (node, offset) = (child.get_ref(), child.span().start);
        }
        line_at(self.text.as_bytes(), offset)
    }
}

fn is_recording(name: &str) -> bool {
    name.to_lowercase().ends_with(".jsonl")
}

fn from_toml(name: &str, text: &str) -> Result<Scenario, BadInput> {
    check_size(name, 1, text)?;
    toml::from_str(text).map_err(|error: toml::de::Error| {
        let offset = error.span().map_or(0, |span| span.start);
        bad_line(name, line_at(text.as_bytes(), offset), error.message())
    })
}

/// Refuses what would run out of memory before its issues could be counted. JSON has TOML's tokens.
fn check_size(name: &str, first_line: usize, text: &str) -> Result<(), BadInput> {
    let (mut tables, mut values) = (0, 0);
    for token in Source::new(text).lex() {
        match token.kind() {
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket | TokenKind::Dot => {
                tables += 1
            }
            TokenKind::Comma | TokenKind::Newline => values += 1,
            _ => continue,
        }
        let cause = match (tables > MOST_TABLES, values > MOST_VALUES) {
            (true, _) => format!("more than the limit of {MOST_TABLES} tables and lists"),
            (_, true) => format!("more than the limit of {MOST_VALUES} values and lines"),
            _ => continue,
        };
        let line = first_line - 1 + line_at(text.as_bytes(), token.span().start());
        return Err(bad_line(name, line, &cause));
    }
    Ok(())
}

fn from_json_lines(name: &str, text: &str) -> Result<Scenario, BadInput> {
    fn parse<T: serde::de::DeserializeOwned>(
        name: &str,
        (number, line): (usize, &str),
    ) -> Result<T, BadInput> {
        let bad =
            |cause: String| bad_line(name, number, &cause.replace(" line 1 column", " column"));
        check_size(name, number, line)?;
        let value: Value = serde_json::from_str(line).map_err(|error| bad(error.to_string()))?;
        serde_path_to_error::deserialize(value)
            .map_err(|error| bad(format!("{} (in `{}`)", error.inner(), error.path())))
    }
    let mut lines = filled_lines(text);
    let header = lines.next().ok_or_else(|| bad_line(name, 1, "the recording has no header"))?;
    let mut scenario: Scenario = parse(name, header)?;
    if !scenario.steps.is_empty() {
        return Err(bad_line(name, header.0, "steps follow the header, one to a line"));
    }
    if let Some((number, _)) = filled_lines(text).nth(validate::MOST_STEPS as usize + 1) {
        return Err(bad_line(
            name,
            number,
            &format!("more than the limit of {} steps", validate::MOST_STEPS),
        ));
    }
    scenario.steps = lines.map(|line| parse(name, line)).collect::<Result<_, _>>()?;
    Ok(scenario)
}

fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty())
}

fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|byte| **byte == b'\n').count()
}

fn bad_line(name: &str, line: usize, cause: &str) -> BadInput {
    BadInput(format!("{name}:{line}: {cause}"))
}
