//! The timeline as one self-contained page, with a lane for each issue and no script.

use std::collections::HashMap;

use super::Report;
use crate::bindings::tracker::Status;
use crate::journal::{Entry, Fact, KIKI};
use crate::scenario::PERSON;
use crate::time::{DAY, HOUR, MINUTE, SECOND, Span};

const STYLE: &str = include_str!("timeline.css");
const COMPANY_LANE: &str = "Company";
const MOST_TICKS: i64 = 12;
const STATUSES: [Status; 7] = [
    Status::Backlog,
    Status::Todo,
    Status::InProgress,
    Status::InReview,
    Status::Blocked,
    Status::Done,
    Status::Cancelled,
];
const MARKS: [(&str, &str); 6] = [
    ("wake", "Kiki wakes an agent"),
    ("kiki", "Kiki writes"),
    ("person", "a person"),
    ("other", "an agent or the host"),
    ("live", "Kiki's live wake"),
    ("failure", "a fault or failure"),
];

pub fn html_page(reports: &[Report]) -> String {
    let statuses = STATUSES.map(|it| format!("<li><i class=\"band {it}\"></i>{it}</li>")).concat();
    let marks = MARKS
        .map(|(class, text)| format!("<li><i class=\"mark {class}\"></i>{text}</li>"))
        .concat();
    let sections: String = reports.iter().map(Report::section).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <title>Kiki replay</title><style>{STYLE}</style>\n<h1>Kiki replay</h1>\
         <ul class=\"legend\">{statuses}</ul><ul class=\"legend\">{marks}</ul>\n{sections}</html>\n"
    )
}

/// When each status began, and whatever happened.
#[derive(Default)]
struct Lane<'a> {
    statuses: Vec<(i64, Status)>,
    entries: Vec<&'a Entry>,
}

impl Report<'_> {
    fn section(&self) -> String {
        let notes = self.file.scenario.about.as_deref().into_iter().chain(self.notice());
        let notes: String = notes.map(|note| format!("<p>{}</p>", escape(note))).collect();
        let failures = self.lines().into_iter().filter(|line| line.is_failure).map(|line| {
            let issue = line.issue.unwrap_or_default();
            format!(
                "<p class=\"failed\">{} {} {}</p>",
                Span(line.at),
                escape(issue),
                escape(&line.text)
            )
        });
        let failures: String = failures.collect();
        let lanes: String = self.lanes().iter().map(|(name, lane)| self.lane(name, lane)).collect();
        let (name, verdict, axis) = (escape(&self.file.name), self.verdict(), self.axis());
        format!(
            "<section><h2>{name}</h2>{notes}<p><b>{verdict}.</b> Open a lane to read it.</p>\
             {failures}\n{axis}\n{lanes}</section>\n"
        )
    }

    fn lanes(&self) -> Vec<(&str, Lane<'_>)> {
        let mut lanes = vec![(COMPANY_LANE, Lane::default())];
        let mut places = HashMap::from([(None, 0)]);
        for entry in &self.replayed.journal {
            let place = *places.entry(entry.issue_id()).or_insert(lanes.len());
            if let Some(issue) = entry.issue.as_ref().filter(|_| place == lanes.len()) {
                let statuses = vec![(entry.at, issue.status)];
                lanes.push((&issue.id, Lane { statuses, entries: Vec::new() }));
            }
            let lane = &mut lanes[place].1;
            match entry.fact {
                Fact::StatusIs(status) => lane.statuses.push((entry.at, status)),
                _ if entry.text.is_empty() => {}
                _ => lane.entries.push(entry),
            }
        }
        lanes.retain(|(_, lane)| !lane.entries.is_empty());
        lanes
    }

    fn percent(&self, time: i64) -> String {
        format!("{:.3}%", 100.0 * time as f64 / self.file.scenario.until.0.max(1) as f64)
    }

    fn axis(&self) -> String {
        let until = self.file.scenario.until.0;
        let steps =
            [10 * SECOND, MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY, 30 * DAY];
        let step = steps.into_iter().find(|step| until / step <= MOST_TICKS).unwrap_or(365 * DAY);
        let tick = |at| format!("<span style=\"left:{}\">{}</span>", self.percent(at), Span(at));
        let ticks: String = (0..=until / step).map(|number| tick(number * step)).collect();
        format!("<div class=\"axis\">{ticks}</div>")
    }

    fn lane(&self, name: &str, Lane { statuses, entries }: &Lane) -> String {
        let ends = statuses.iter().skip(1).map(|(at, _)| *at).chain([self.file.scenario.until.0]);
        let bands = statuses.iter().zip(ends).map(|((start, status), end)| {
            let (left, width) = (self.percent(*start), self.percent(end - start));
            format!("<i class=\"band {status}\" style=\"left:{left};width:{width}\" title=\"{status}\"></i>")
        });
        let (mut track, mut rows) = (bands.collect::<String>(), String::new());
        for entry in entries {
            let (time, who, text) = (Span(entry.at), escape(&entry.who), escape(&entry.text));
            let (class, left) = (mark(entry), self.percent(entry.at));
            track += &format!(
                "<i class=\"mark {class}\" style=\"left:{left}\" title=\"{time} {who} {text}\"></i>"
            );
            rows += &format!("<tr><td>{time}<td>{who}<td>{text}");
        }
        let name = escape(name);
        format!(
            "<details><summary><b>{name}</b><span class=\"track\">{track}</span></summary>\
             <table>{rows}</table></details>\n"
        )
    }
}

fn mark(entry: &Entry) -> &'static str {
    match (&entry.fact, entry.who.as_str()) {
        (Fact::Failure | Fact::HookFailed | Fact::FaultStruck { .. }, _) => "failure",
        (Fact::Woke { .. } | Fact::Invoked { .. }, _) => "wake",
        (Fact::LiveWake, _) => "live",
        (_, KIKI) => "kiki",
        (Fact::Reacted { .. }, _) | (_, PERSON) => "person",
        _ => "other",
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
