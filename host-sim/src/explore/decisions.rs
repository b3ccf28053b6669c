//! What people decide in a seed's company: remedies, holds and privacy.

use serde_json::{Value, json};

use super::company::Company;
use super::trouble::USERS;
use crate::world::slack::BOT_USER;

const REMEDY_CALLS: &str = "state.write state.write state.write state.read wake wake issue.update \
    issue.comment issue.override issue.read issue.create blocker.add blocker.remove brake.list rights.read \
    page.call page.call slack.post slack.read";

impl Company {
    /// A remedy, often with a fault in its way, a second press or a person's edit behind it.
    pub fn remedy(&mut self) -> Vec<Value> {
        let issue = self.some_issue();
        let mut step = match self.dice.between(1, 10) {
            1..=2 => self.reaction(&issue, "wrench"),
            3 => {
                let text = format!("<@{BOT_USER}> Take the left one.");
                json!({ "message": { "issue": issue, "user": self.dice.word(USERS), "text": text } })
            }
            _ => json!({ "press": {
                "issue": issue,
                "choice": self.dice.maybe(50, |dice| dice.between(1, 3)),
                "text": "Take the left one.",
                "agent": self.some_agent(),
                "role": self.dice.maybe(25, |dice| dice.word("operator operator viewer")),
                "by": self.dice.percent(8).then(|| self.some_agent()),
                "page": self.dice.maybe(10, |_| false),
                "twice": self.dice.maybe(30, |_| true),
            }}),
        };
        if self.dice.percent(50) {
            step["fail"] = self.remedy_fault();
        }
        if self.dice.percent(8) {
            let status = self.dice.word("todo blocked backlog done cancelled");
            (step["issue"], step["midHook"]) =
                (json!({ "id": issue, "status": status }), true.into());
        }
        vec![step]
    }

    pub fn remedy_fault(&mut self) -> Value {
        self.fault(REMEDY_CALLS)["fail"].take()
    }

    /// A pause, a hold or a cap, which is usually lifted again.
    pub fn hold(&mut self) -> Vec<Value> {
        let (issue, agent) = (self.some_issue(), self.some_agent());
        let kind = self.dice.between(1, 5);
        let step = |on: bool| {
            let status = if on { "paused" } else { "active" };
            match kind {
                1 => json!({ "company": { "status": status } }),
                2 => json!({ "project": { "id": "site", "status": status } }),
                3 => json!({ "agent": { "id": agent, "maxDailyRuns": if on { 1 } else { 100 } } }),
                _ => json!({ "issue": { "id": issue, "held": on } }),
            }
        };
        let waits = std::iter::repeat_n(Value::Null, self.dice.between(0, 20) as usize);
        let lifted = self.dice.percent(85).then(|| step(false));
        [step(true)].into_iter().chain(waits).chain(lifted).collect()
    }

    /// A daily cap begins and ends every day, so a company that keeps one never settles.
    pub fn lifted_caps(&self) -> Vec<Value> {
        let lift = |id| json!({ "agent": { "id": id, "maxDailyRuns": 1_000_000 } });
        self.agents.iter().filter(|_| self.has_holds).map(lift).collect()
    }

    /// An issue becomes private, or open, and somebody looks at Kiki's page at once.
    pub fn secrecy(&mut self) -> Vec<Value> {
        let edit = json!({ "id": self.some_issue(), "private": self.dice.percent(80) });
        let mut look = || {
            let route =
                self.dice.word("status stalls incidents results exemptions preview summary");
            json!({ "route": route })
        };
        vec![json!({ "issue": edit, "request": look() }), json!({ "request": look() })]
    }
}
