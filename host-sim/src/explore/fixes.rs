//! Trouble that a remedy can cure, each with agents and issues of its own, so that fixes last and
//! succeed. The company's other trouble may still reach them.

use serde_json::{Value, json};

use super::company::{ADAPTERS, Company, ERRORS, Story, span};
use crate::world::slack::BOT_USER;

const PLOTS: &str = "failure failure failure pause pause parked parked session session mentions \
    hang blocker put-off unowned night night night";
const LAST_WORDS: [&str; 3] = [
    "All done, and the tests pass.",
    "Please give me the staging address.",
    "Which way shall I go?",
];
const SESSION_ERRORS: [&str; 3] = [
    "adapter_failed: Prompt is too long",
    "adapter_failed: thread/resume failed: no rollout found for thread id 0199aaaa",
    "acpx_turn_failed: ACP agent reported a terminal request failure.",
];

/// Steps, each with the number of heartbeats since the one before.
pub type Script = Vec<(i64, Value)>;

impl Company {
    pub fn cast(&mut self, number: usize) -> Story {
        let plot = self.dice.word(PLOTS);
        let most = match plot {
            "failure" | "night" => self.dice.pick(&[3, 12]),
            "pause" | "parked" => 5,
            _ => 1,
        };
        let first = self.issues.len() as i64 + 1;
        let issues = (first..first + self.dice.between(1, most)).map(|it| format!("KIK-{it}"));
        let agents = ["lead", "helper"].map(|part| format!("{part}{number}"));
        let story = Story { plot, agents, issues: issues.collect() };
        self.issues.extend(story.issues.clone());
        self.agents.extend(story.agents.clone());
        story
    }

    pub fn able_agent(&mut self, id: &str) -> Value {
        let is_slow = self.dice.percent(40);
        json!({
            "id": id,
            "onWake": self.dice.word("finishes finishes finishes finishes reviews works"),
            "adapter": self.dice.maybe(60, |dice| dice.word(ADAPTERS)),
            "runLasts": is_slow.then(|| self.beats(1, 6)),
            "outputEvery": (is_slow && self.dice.percent(20)).then_some("5m"),
            "models": self.spare_models(),
            "resumeTakes": self.dice.maybe(30, |dice| dice.word("2s 45s 100s")),
        })
    }

    pub fn script(&mut self, story: &Story) -> Script {
        let ([agent, helper], first) = (&story.agents, &story.issues[0]);
        let each = |step: &dyn Fn(&String) -> Value| {
            Script::from_iter(story.issues.iter().map(|id| (0, step(id))))
        };
        let mut script = each(&|id| json!({ "issue": { "id": id, "status": "in_progress" } }));
        let recovers = json!({ "agent": { "id": agent, "onWake": "finishes", "putOff": "none" } });
        let remedies = match story.plot {
            "failure" => return [script, self.failure(story), self.aftermath(story)].concat(),
            "night" => return [script, self.night(story), self.aftermath(story)].concat(),
            "pause" => {
                script.push((0, json!({ "agent": { "id": agent, "status": "paused" } })));
                "resume resume reassign"
            }
            "parked" => {
                let (text, by) = (self.dice.pick(&LAST_WORDS), self.dice.pick(&["host", agent]));
                script.extend(each(&|id| json!({ "run": { "issue": id }, "comment": { "issue": id, "by": agent, "text": text } })));
                script.extend(each(
                    &|id| json!({ "issue": { "id": id, "status": "blocked", "by": by } }),
                ));
                "restart restart answer answer accept reassign"
            }
            "session" => {
                let error = self.dice.pick(&SESSION_ERRORS);
                let overrides = self.dice.maybe(30, |dice| {
                    dice.pick(&[
                        json!({ "mode": "plan" }),
                        json!({ "nonInteractivePermissions": "deny" }),
                    ])
                });
                script.push((0, json!({ "issue": { "id": first, "sessionError": error, "overrides": overrides } })));
                script.push((
                    0,
                    json!({ "run": { "issue": first, "error": error }, "every": "1s", "times": 3 }),
                ));
                "fresh-session"
            }
            "mentions" => {
                for (id, next) in [(agent, helper), (helper, agent)] {
                    let lasts = span(self.heartbeat / 5);
                    script.push((0, json!({ "agent": { "id": id, "onWake": "mentions", "passesTo": next, "runLasts": lasts } })));
                }
                script.push((
                    0,
                    json!({ "request": { "route": "wake-now", "body": { "issueId": first } } }),
                ));
                script.push((self.dice.between(5, 9), self.ask(story, "brake")));
                script.extend(self.dice.percent(80).then_some((2, recovers)));
                "release release answer"
            }
            "hang" => {
                let output_for = self.dice.maybe(50, |_| "1s");
                script.push((0, json!({ "run": { "issue": first, "outcome": "hangs", "outputFor": output_for } })));
                script.push((self.stall_beats, Value::Null));
                "cancel-run"
            }
            "blocker" => {
                let (blocker, status) =
                    (format!("{first}0000"), self.dice.word("cancelled backlog"));
                script.push((
                    0,
                    json!({ "issue": { "id": blocker, "status": status, "assignee": helper } }),
                ));
                script.push((0, json!({ "issue": { "id": first, "status": "blocked", "blockedBy": [blocker] } })));
                "drop-blocker reopen-blocker"
            }
            "put-off" => {
                let code = self.dice.word("workspace_busy ai_connection_busy ai_connection_pool_exhausted provider_limit_wait");
                script.push((0, json!({ "agent": { "id": agent, "putOff": code, "retryIn": self.beats(1, 4) } })));
                script.push((self.dice.between(3, 12), self.ask(story, "restart")));
                script.extend(self.dice.maybe(80, |dice| (dice.between(0, 8), recovers)));
                return script;
            }
            _ => {
                let id = if self.dice.percent(50) { format!("{first}0000") } else { first.clone() };
                script.push((0, json!({ "issue": { "id": id, "status": "todo", "assignee": "none", "by": agent } })));
                script.push((self.dice.between(0, 30), Value::Null));
                "reassign"
            }
        };
        let remedy = self.dice.word(remedies);
        script.push((self.stall_beats + self.dice.between(1, 3), self.ask(story, remedy)));
        [script, self.aftermath(story)].concat()
    }

    /// An agent fails, is mended and is tried. Its first run may be long, and the failure may return.
    fn failure(&mut self, story: &Story) -> Script {
        let (agent, error) = (&story.agents[0], self.dice.pick(&ERRORS));
        let fails = json!({ "agent": { "id": agent, "onWake": "fails", "error": error } });
        let fail =
            |id| (0, json!({ "run": { "issue": id, "error": error }, "every": "1s", "times": 3 }));
        let mut script = vec![(0, fails.clone())];
        script.extend(story.issues.iter().map(fail));
        let is_long = self.dice.percent(35);
        let lasts = is_long.then(|| self.beats(self.stall_beats + 3, self.stall_beats + 6));
        let does = self.dice.word("finishes finishes finishes finishes finishes finishes fails");
        script.push((
            self.dice.between(1, 2),
            json!({ "agent": { "id": agent, "onWake": does, "runLasts": lasts } }),
        ));
        script.push((0, self.ask(story, "restart")));
        if is_long && self.dice.percent(60) {
            let cancels = json!({ "issue": { "id": story.issues[0], "status": "cancelled" } });
            script.push((self.stall_beats + 2, cancels));
        }
        script.extend(self.dice.maybe(50, |dice| (dice.pick(&[1, 1, 2, 3]), fails)));
        script
    }

    /// On the page or in Slack, and now and then with a fault in its way.
    fn ask(&mut self, story: &Story, remedy: &str) -> Value {
        let (issue, text) = (&story.issues[0], "See https://example.com/a_b.svg?x=1#top");
        let mut step = match (self.has_responders && self.dice.percent(30), remedy) {
            (true, "answer") => {
                json!({ "message": { "issue": issue, "user": "UANA", "text": format!("<@{BOT_USER}> {text}") } })
            }
            (true, _) => json!({ "react": { "issue": issue, "user": "UANA", "emoji": "wrench" } }),
            _ => {
                json!({ "press": { "issue": issue, "remedy": remedy, "text": text, "agent": story.agents[1] } })
            }
        };
        if step["press"].is_null() {
            step["job"] = "proposals".into();
        }
        if self.dice.percent(15) {
            step["fail"] = self.remedy_fault();
        }
        step
    }

    /// People step in while the fix is at work.
    fn aftermath(&mut self, story: &Story) -> Script {
        let step_in = |company: &mut Self| {
            let id = company.dice.pick(&story.issues);
            let step = match company.dice.between(1, 8) {
                1 => json!({ "comment": { "issue": id, "text": "Leave this one to me." } }),
                2 | 3 => json!({ "stop": { "issue": id } }),
                4 => {
                    json!({ "issue": { "id": id, "assignee": company.dice.pick(&[&story.agents[1], "person"]) } })
                }
                5 => {
                    json!({ "issue": { "id": id, "status": company.dice.word("todo blocked cancelled done") } })
                }
                6 => json!({ "run": { "issue": id, "lasts": company.beats(1, 8) } }),
                7 => {
                    json!({ "issue": { "id": id, "overrides": { "nonInteractivePermissions": "deny" } } })
                }
                _ => {
                    json!({ "press": { "issue": id, "text": "Go on.", "agent": story.agents[1] } })
                }
            };
            (company.dice.between(1, 3), step)
        };
        (0..self.dice.pick(&[0, 0, 1, 2, 3])).map(|_| step_in(self)).collect()
    }
}
