//! Which pattern is worth a line to whom, and what the line advises.

use kiki_signals::{Finding, Pattern};
use kiki_wit::agents::Agent;
use serde::{Deserialize, Serialize};

use crate::api::guidance::Audience;
use Audience::{Engineer, General, Lead, Product};

const LEAD_WORDS: &str = "ceo cto cmo cfo coo vp lead head chief director founder 팀장 リーダー";
const PRODUCT_WORDS: &str = "pm po product produit roadmap backlog 기획 プロダクト";
const ENGINEER_WORDS: &str = "engineer developer dev devops sre qa security backend frontend code \
    coding programmer ingénieur développeur 개발자 엔지니어 エンジニア";

/// The title is the most specific, and the capabilities only speak for an agent of no known
/// role. "Lead engineer" is a lead, and "product engineer" an engineer.
pub fn audience(agent: &Agent) -> Audience {
    let named = |text: &str, classes: &[(&str, Audience)]| {
        let words = words(text);
        let has = |list: &str| list.split(' ').any(|word| words.iter().any(|own| own == word));
        classes.iter().find(|(list, _)| has(list)).map(|(_, audience)| *audience)
    };
    let classes = [(LEAD_WORDS, Lead), (ENGINEER_WORDS, Engineer), (PRODUCT_WORDS, Product)];
    named(&agent.role, &classes[..1])
        .or_else(|| named(agent.title.as_deref()?, &classes))
        .or_else(|| named(&agent.role, &classes))
        .or_else(|| named(agent.capabilities.as_deref()?, &classes[1..]))
        .unwrap_or(General)
}

/// Words by which a channel is likely to concern this audience.
pub(super) fn interests(audience: Audience) -> &'static str {
    match audience {
        Engineer => "eng engineering dev backend frontend infra ops deploy deploys incidents bugs",
        Product => "product roadmap feedback customer customers support design users research",
        Lead => "leads leadership planning announcements hiring incidents roadmap strategy",
        General => "",
    }
}

pub(super) fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// A line that an agent may get. It is worded to stay the same while counts drift, because a
/// changed instructions file makes the agent start its next run afresh.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub text: String,
    /// Who gets it. If no one does by role, it goes to agents that share a word of `about`.
    pub audiences: Vec<Audience>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub about: Vec<String>,
    /// The id by which a person dismisses it.
    #[serde(default)]
    pub habit: String,
    /// The tools that it names. It is not told beside a rule that forbids one of them.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub names: String,
}

/// `zone` is none if the team's time zone is not known, and then no line gives hours or days.
pub(super) fn lines(pattern: &Pattern, zone: Option<&str>) -> Vec<Line> {
    let mut finding = pattern.finding.clone();
    let (mut about, mut evidence) = (Vec::new(), format!("{}+ messages", rounded(pattern.count)));
    match (&mut finding, zone) {
        (Finding::WorkingHours { .. } | Finding::WorkingDays { .. }, None) => return Vec::new(),
        (Finding::WorkingHours { .. }, Some(zone)) => evidence = format!("{zone} time, {evidence}"),
        (Finding::ReplyTime { .. }, _) => evidence = format!("{}+ threads", rounded(pattern.count)),
        (Finding::Tools { tools }, _) => tools.sort_unstable(),
        (Finding::Topics { channel, tools, words: topics }, _) => {
            tools.sort_unstable();
            topics.sort_unstable();
            about = words(&format!("{channel} {} {}", tools.join(" "), topics.join(" ")));
        }
        _ => {}
    }
    let mut names = String::new();
    if let Finding::Tools { tools } | Finding::Topics { tools, .. } = &finding {
        (names, evidence) = (tools.join(" "), format!("each in {evidence}"));
    }
    let says = finding.to_string();
    let line = |(audiences, advice): &(&[Audience], &str)| Line {
        text: format!("{} ({evidence}). {advice}", says.trim_end_matches('.'))
            .trim_end()
            .to_owned(),
        audiences: audiences.to_vec(),
        about: about.clone(),
        habit: finding.id(),
        names: names.clone(),
    };
    advice(&finding).iter().map(line).collect()
}

fn advice(finding: &Finding) -> &'static [(&'static [Audience], &'static str)] {
    const ALL: &[Audience] = &[Engineer, Product, Lead, General];
    match finding {
        Finding::Languages { languages } if languages.len() == 1 => &[(ALL, "Do the same.")],
        Finding::Languages { .. } => &[(ALL, "Answer in the language you were asked in.")],
        Finding::ShortMessages => &[
            (&[Engineer], "Say what changed and how you checked it, in a line or two."),
            (&[Product], "Open with the request, and keep it brief."),
            (&[Lead], "Give the decision, its owner and the next step."),
            (&[General], "Keep comments brief."),
        ],
        Finding::LongMessages => &[
            (&[Engineer], "Explain the approach and its trade-offs."),
            (&[Product], "Give the background with a request."),
            (&[Lead], "Give the reasons with a decision."),
            (&[General], "Give context."),
        ],
        Finding::Lists => &[(&[Product, Lead, General], "")],
        Finding::CodeBlocks => &[(&[Engineer], "Quote the exact command or error.")],
        Finding::Threads => &[(&[Product, General], "Answer where the question was asked.")],
        Finding::WorkingHours { .. } => &[
            (&[Engineer], "Expect reviews then."),
            (&[Product, General], "Ask for decisions then."),
            (&[Lead], "At other times, escalate only what is urgent."),
        ],
        Finding::WorkingDays { .. } => &[(&[Product, Lead], "Count deadlines in those days.")],
        Finding::ReplyTime { .. } => &[(&[Lead, Product], "Wait that long before you follow up.")],
        Finding::AsksForData => &[
            (&[Product], "Bring numbers with a recommendation."),
            (&[Lead], "Ask for the numbers."),
        ],
        Finding::SeeksAgreement => &[
            (&[Product], "Offer options, and ask for objections."),
            (&[Lead], "Hear objections before you decide."),
        ],
        Finding::SignsOff => &[
            (&[Engineer], "Silence is not approval."),
            (&[Lead], "Approve or refuse in so many words."),
        ],
        Finding::Tools { .. } => &[(&[Engineer], "")],
        Finding::Topics { .. } => &[(&[], "")],
    }
}

/// Down to 5, 10, 50, 100, 500 and so on.
fn rounded(count: u64) -> u64 {
    let power = 10_u64.pow(count.max(1).ilog10());
    if count >= 5 * power { 5 * power } else { power }
}
