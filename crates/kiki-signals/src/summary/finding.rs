//! What a pattern can say.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

pub const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema, TS)]
pub struct Pattern {
    pub area: Area,
    /// The finding as a sentence.
    pub says: String,
    /// The observations that support it. For a list of tools or words, those of the rarest.
    pub count: u64,
    /// Out of how many: messages, or threads for a reply time.
    pub of: u64,
    /// From 0 to 1. It grows with the count and falls with age.
    pub confidence: f64,
    pub finding: Finding,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum Area {
    Communication,
    Rhythm,
    Decisions,
    Topics,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, TS)]
pub enum Language {
    English,
    French,
    Korean,
    Japanese,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Finding {
    /// The commonest first.
    Languages {
        languages: Vec<Language>,
    },
    ShortMessages,
    LongMessages,
    Lists,
    CodeBlocks,
    Threads,
    /// Local hours. `to` is exclusive, and is the smaller when the day runs past midnight.
    WorkingHours {
        from: usize,
        to: usize,
    },
    /// 0 is Monday.
    WorkingDays {
        days: Vec<usize>,
    },
    /// Half of the threads that get a reply get it within this.
    ReplyTime {
        minutes: u32,
    },
    AsksForData,
    SeeksAgreement,
    SignsOff,
    Tools {
        tools: Vec<String>,
    },
    /// What sets a channel apart from the others.
    Topics {
        channel: String,
        tools: Vec<String>,
        words: Vec<String>,
    },
}

impl Finding {
    /// Names the habit, whatever its figures are today. Dismissals are stored under it.
    pub fn id(&self) -> String {
        let name = match self {
            Self::Languages { .. } => "languages",
            Self::ShortMessages => "short-messages",
            Self::LongMessages => "long-messages",
            Self::Lists => "lists",
            Self::CodeBlocks => "code-blocks",
            Self::Threads => "threads",
            Self::WorkingHours { .. } => "working-hours",
            Self::WorkingDays { .. } => "working-days",
            Self::ReplyTime { .. } => "reply-time",
            Self::AsksForData => "asks-for-data",
            Self::SeeksAgreement => "seeks-agreement",
            Self::SignsOff => "signs-off",
            Self::Tools { .. } => "tools",
            Self::Topics { channel, .. } => return format!("#{channel}"),
        };
        name.to_owned()
    }

    pub fn area(&self) -> Area {
        use Finding::*;
        match self {
            Languages { .. } | ShortMessages | LongMessages | Lists | CodeBlocks | Threads => {
                Area::Communication
            }
            WorkingHours { .. } | WorkingDays { .. } | ReplyTime { .. } => Area::Rhythm,
            AsksForData | SeeksAgreement | SignsOff => Area::Decisions,
            Tools { .. } | Topics { .. } => Area::Topics,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Languages { languages } => {
                let names: Vec<_> = languages.iter().map(|name| format!("{name:?}")).collect();
                write!(f, "The team writes in {}.", listed(&names))
            }
            Self::ShortMessages => f.write_str("Messages are short: 15 words or fewer."),
            Self::LongMessages => f.write_str("Messages are often detailed: 50 words or more."),
            Self::Lists => f.write_str("Steps and options are written as lists."),
            Self::CodeBlocks => f.write_str("Code and logs are shared in code blocks."),
            Self::Threads => f.write_str("Discussions stay in their thread."),
            Self::WorkingHours { from, to } => {
                write!(f, "People are active from {from:02}:00 to {to:02}:00.")
            }
            Self::WorkingDays { days } => write!(f, "Working days are {}.", weekdays(days)),
            Self::ReplyTime { minutes } => match minutes {
                ..60 => write!(f, "A first reply usually comes within {minutes} minutes."),
                60 => f.write_str("A first reply usually comes within an hour."),
                61..=1440 => {
                    write!(f, "A first reply usually comes within {} hours.", minutes / 60)
                }
                _ => f.write_str("A first reply usually takes more than a day."),
            },
            Self::AsksForData => f.write_str("People ask for data before they decide."),
            Self::SeeksAgreement => f.write_str("People seek agreement before they act."),
            Self::SignsOff => f.write_str("Work gets an explicit sign-off."),
            Self::Tools { tools } => write!(f, "People often mention {}.", listed(tools)),
            Self::Topics { channel, tools, words } => {
                write!(f, "#{channel} is about {}.", listed(&[&words[..], tools].concat()))
            }
        }
    }
}

fn weekdays(days: &[usize]) -> String {
    match days {
        [_, _, _, _, _, _, _] => "all seven".to_owned(),
        [first, _, .., last] if last - first + 1 == days.len() => {
            format!("{} to {}", WEEKDAYS[*first], WEEKDAYS[*last])
        }
        _ => listed(&days.iter().map(|day| WEEKDAYS[*day].to_owned()).collect::<Vec<_>>()),
    }
}

fn listed(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
