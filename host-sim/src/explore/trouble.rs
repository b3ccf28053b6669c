//! What happens to a seed's company before it is left to heal.

use serde_json::{Value, json};

use super::company::{Company, ERRORS, STATUSES, span};
use crate::time::SECOND;

const REAPER_CALLS: &str = "state.write state.write state.write state.write state.read wake wake wake \
    issue.update issue.update issue.comment issue.comment issue.list issue.read issue.history \
    run.read agent.list activity.log settings.read invoke slack.post slack.post slack.read \
    slack.update slack issue.visible comment.read blocker.add brake.list spending.read webhook.post";
const PROPOSAL_CALLS: &str = "state.write state.write state.read issue.update issue.update issue.update \
    issue.create issue.filed issue.read issue.comment project.read invoke wake slack.post slack.post slack.read \
    slack.update slack.listen";
const GUIDANCE_CALLS: &str = "instructions.read instructions.write slack.read state.write";
pub const USERS: &str = "UANA UANA UANA UBEN UCAT UGUEST UBOT";
const TITLES: [&str; 6] = [
    "Split the parser",
    "Drop the old flag",
    "Cache the index",
    "Rename the queue",
    "Pin the linter",
    "Document the retries",
];

impl Company {
    pub fn steps(&mut self, troubled: i64) -> Vec<Value> {
        let mut timed = Vec::new();
        let faultiness = self.dice.pick(&[0, 15, 30, 50]);
        for _ in 0..self.dice.between(5, 45) + self.issues.len() as i64 / 4 {
            // Most steps fall on a heartbeat, where the order of things matters most.
            let grain = if self.dice.percent(60) { self.heartbeat } else { SECOND };
            let at = self.dice.between(0, troubled * 9 / 10 / grain) * grain;
            let story = match self.dice.between(1, 100) {
                _ if self.dice.percent(faultiness) => vec![self.fault(REAPER_CALLS)],
                1..=25 if self.has_proposals => self.proposal(),
                26..=40 if self.has_guidance => vec![self.chatter(), self.fault(GUIDANCE_CALLS)],
                41..=44 => self.outage(),
                45..=56 => vec![self.board()],
                57..=70 => self.remedy(),
                71..=78 if self.has_holds => self.hold(),
                79..=86 if self.has_private_work => self.secrecy(),
                _ => vec![self.work()],
            };
            let mut beat = at;
            for step in story {
                timed.push((beat, step));
                beat += self.dice.between(0, 2) * self.heartbeat;
            }
        }
        for story in self.stories.clone() {
            let mut at = self.dice.between(0, troubled * 6 / 10 / self.heartbeat) * self.heartbeat;
            for (beats, step) in self.script(&story) {
                at += beats * self.heartbeat;
                timed.push((at, step));
            }
        }
        // A null is a pause in a story.
        timed.retain(|(at, step)| *at < troubled && !step.is_null());
        timed.sort_by_key(|(at, _)| *at);
        timed.extend(self.lifted_caps().into_iter().map(|step| (troubled, step)));
        timed.iter_mut().for_each(|(at, step)| step["at"] = span(*at).into());
        timed.into_iter().map(|(_, step)| step).collect()
    }

    pub fn fault(&mut self, calls: &'static str) -> Value {
        let call = self.dice.word(calls);
        let to_slack = call.starts_with("slack") && call != "slack.listen";
        let how = match self.dice.word("refused refused lost lost crash crash unavailable dropped")
        {
            "unavailable" if to_slack => "rate-limited",
            how => how,
        };
        let codes = match how {
            "refused" if to_slack => "invalid_auth not_in_channel fatal_error is_archived",
            "lost" if to_slack => "internal_error",
            _ => "",
        };
        let lasts = self.dice.percent(50);
        json!({ "fail": {
            "call": call,
            "how": how,
            "for": lasts.then(|| self.beats(1, 20)),
            "count": (!lasts).then(|| self.dice.between(1, 3)),
            "skip": self.dice.maybe(40, |dice| dice.between(1, 5)),
            "error": (!codes.is_empty() && self.dice.percent(60)).then(|| self.dice.word(codes)),
        }})
    }

    /// People, agents and the clock.
    fn work(&mut self) -> Value {
        let (issue, agent) = (self.some_issue(), self.some_agent());
        let mid_hook = self.dice.maybe(35, |_| true);
        let edit = |key: &str, value: Value| json!({ "issue": { "id": issue, key: value }, "midHook": mid_hook });
        let endless = self.dice.percent(15);
        match self.dice.between(1, 20) {
            1..=3 => edit("status", self.dice.word(STATUSES).into()),
            4..=5 => edit("assignee", self.some_holder().into()),
            6 => edit(
                "blockedBy",
                json!(Vec::from_iter(self.dice.percent(60).then(|| self.some_issue()))),
            ),
            7 => edit(
                self.dice.word("approvalPending questionPending"),
                self.dice.percent(40).into(),
            ),
            8 => edit("monitorIn", self.beats(1, 8).into()),
            9 => {
                json!({ "issue": { "id": issue, "by": agent, "status": self.dice.word(STATUSES) } })
            }
            10 => json!({ "comment": { "issue": issue, "by": self.dice.word("person host") } }),
            11..=12 => {
                json!({ "comment": { "issue": issue, "by": agent, "text": "Which way shall I go?" } })
            }
            13 => json!({ "work": { "issue": issue } }),
            14..=15 => json!({ "run": {
                "issue": issue,
                "outcome": self.dice.word("succeeded succeeded failed hangs cancelled"),
                "lasts": self.dice.percent(50).then(|| if endless { self.beats(500, 500) } else { self.beats(1, 8) }),
            }}),
            16 => {
                json!({ "run": { "issue": issue, "costCents": 40 }, "every": span(self.heartbeat / 4), "times": 24 })
            }
            17..=18 => json!({ "agent": self.agent(&agent) }),
            19 => {
                let id = format!("KIK-{}", self.issues.len() + 1);
                self.issues.push(id.clone());
                json!({ "issue": self.issue(&id) })
            }
            _ if self.dice.percent(15) => edit("deleted", true.into()),
            _ => json!({ "clock": format!("{}{}", self.dice.word("+ -"), self.beats(1, 6)) }),
        }
    }

    /// What an operator does with Kiki.
    fn board(&mut self) -> Value {
        let (issue, agent) = (self.some_issue(), self.some_agent());
        let incident =
            self.dice.pick(&["outage".into(), format!("agent:{agent}"), format!("issue:{issue}")]);
        let by = self.dice.percent(15).then_some(agent);
        let request =
            |route, body| json!({ "request": { "route": route, "by": by, "body": body } });
        match self.dice.between(1, 11) {
            1..=2 => request("wake-now", json!({ "issueId": issue })),
            3 => request("exempt", json!({ "issueId": issue, "exempt": self.dice.percent(60) })),
            4 => request(
                self.dice.word("acknowledge snooze reopen"),
                json!({ "incidentId": incident }),
            ),
            5..=6 => self.reaction(&issue, "eyes zzz +1"),
            7 => json!({ "deletePost": { "issue": issue } }),
            8 => {
                json!({ "config": { "reaper": { "mode": self.dice.word("act act act observe off") } } })
            }
            9 => {
                let route = self.dice.word("refresh summary stalls incidents results preview");
                json!({ "request": { "route": route } })
            }
            _ => {
                let job = self.dice.word("heartbeat heartbeat proposals maintenance signals");
                json!({ "job": job, "every": "1s", "times": self.dice.between(1, 3) })
            }
        }
    }

    /// Several agents fail alike, and may all be cured later.
    fn outage(&mut self) -> Vec<Value> {
        let (error, is_cured) = (self.dice.pick(&ERRORS), self.dice.percent(60));
        let resets_in = error.starts_with("provider_quota").then(|| self.beats(2, 8));
        let agents: Vec<_> = self.agents.iter().take(self.dice.between(1, 5) as usize).collect();
        let fails = agents.iter().map(|id| {
            let agent = json!({ "id": id, "onWake": "fails", "error": error });
            let run = json!({ "agent": id, "error": error, "resetsIn": resets_in });
            json!({ "agent": agent, "run": run, "every": "1s", "times": 3 })
        });
        let cure = |id| json!({ "agent": { "id": id, "onWake": "finishes" } });
        let waits = std::iter::repeat_n(Value::Null, self.dice.between(0, 20) as usize);
        fails.chain(waits).chain(agents.iter().filter(|_| is_cured).map(cure)).collect()
    }

    fn proposal(&mut self) -> Vec<Value> {
        let id = format!("PRO-{}", self.proposals.len() + 1);
        self.proposals.push(id.clone());
        let path = self.dice.word("src/a.rs src/b.rs ./docs/c.md ../secret");
        let mut story = Vec::from_iter(self.dice.percent(30).then(|| self.fault(PROPOSAL_CALLS)));
        story.push(
            json!({ "propose": { "id": id, "title": self.dice.pick(&TITLES), "paths": [path] } }),
        );
        for beat in 0..self.dice.between(1, 8) {
            story.push(match self.dice.between(1, 17) {
                13..=14 => {
                    let text = format!("Version {beat} of the work on src/a.rs");
                    let edit = json!({ "id": id, self.dice.word("title description"): text });
                    json!({ "issue": edit, "midHook": self.dice.maybe(35, |_| true) })
                }
                15 => json!({ "react": { "issue": id, "user": "UANA", "emoji": "+1", "older": true } }),
                1..=5 => self.reaction(&id, "white_check_mark +1 +1::skin-tone-3 thumbsup x -1 tada"),
                6..=8 => self.fault(PROPOSAL_CALLS),
                9 => json!({ "message": { "issue": id, "user": self.dice.word(USERS), "text": "Not now." } }),
                10 | 16..=17 => {
                    let body = json!({
                        "issueId": id,
                        "decision": self.dice.word("approve approve reject"),
                        "reason": self.dice.maybe(40, |_| "It is time."),
                        "assigneeAgentId": self.dice.percent(20).then(|| self.some_agent()),
                    });
                    json!({ "request": { "route": "decide-proposal", "body": body } })
                }
                // Editing an issue that was refused would create it, as an ordinary one.
                _ => json!({ "issue": { "id": id, "status": self.dice.word("todo backlog backlog cancelled done") } }),
            });
        }
        story
    }

    pub fn reaction(&mut self, issue: &str, emoji: &'static str) -> Value {
        json!({ "react": {
            "issue": issue,
            "user": self.dice.word(USERS),
            "emoji": self.dice.word(emoji),
            "removed": self.dice.maybe(10, |_| true),
            "events": self.dice.maybe(40, |dice| dice.between(0, 3)),
            "delay": self.dice.percent(30).then(|| self.beats(1, 6)),
        }})
    }

    fn chatter(&mut self) -> Value {
        let texts =
            ["From now on, always run the linter before merging.", "The deploy is on its way."];
        let message = json!({ "channel": "general", "user": self.dice.word(USERS), "text": self.dice.pick(&texts) });
        json!({ "message": message, "every": span(self.heartbeat / 2), "times": 8 })
    }
}
