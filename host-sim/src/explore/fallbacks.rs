//! Nights in which an agent's account fails, and spares that may or may not carry its work on.

use serde_json::{Value, json};

use super::company::{Company, ERRORS, Story};
use super::fixes::Script;

const MODELS: &str = "spare spare other";

impl Company {
    pub fn spare_models(&mut self) -> Value {
        json!({
            "spare": self.dice.word("finishes finishes finishes works silent fails"),
            "other": self.dice.maybe(70, |dice| dice.word("finishes comments fails hangs")),
        })
    }

    /// Most nights have entries of their own, and some companies have them for every agent.
    pub fn fallbacks(&mut self) -> Option<Vec<Value>> {
        let nights = self.stories.clone().into_iter().filter(|story| story.plot == "night");
        let mut pairs: Vec<_> =
            nights.filter(|_| self.dice.percent(80)).map(|it| it.agents).collect();
        pairs.extend(self.dice.percent(15).then(|| ["*".into(), self.some_agent()]));
        let mut entries = Vec::new();
        for [agent, helper] in pairs {
            for _ in 0..self.dice.between(1, 3) {
                entries.push(match self.dice.between(1, 10) {
                    1..=5 => json!({ "agentId": agent, "model": self.dice.word(MODELS) }),
                    6..=8 => json!({ "agentId": agent, "standInId": helper }),
                    9 => json!({ "agentId": agent, "standInId": self.some_agent() }),
                    _ => json!({ "agentId": agent }),
                });
            }
        }
        (!entries.is_empty()).then_some(entries)
    }

    pub fn night(&mut self, story: &Story) -> Script {
        let ([agent, helper], first) = (&story.agents, &story.issues[0]);
        let error = self.dice.pick(&ERRORS[..6]);
        let resets_in = error.starts_with("provider_quota").then(|| self.beats(4, 20));
        let run = json!({ "issue": first, "error": error, "resetsIn": resets_in });
        let mut script = vec![
            (0, json!({ "agent": { "id": agent, "onWake": "fails", "error": error } })),
            (0, json!({ "run": run, "every": "1s", "times": self.dice.pick(&[1, 3]) })),
        ];
        for _ in 0..self.dice.between(0, 3) {
            let issue = self.dice.pick(&story.issues);
            let mut step = match self.dice.between(1, 10) {
                1 => json!({ "press": { "issue": issue, "remedy": "fall-back", "agent": helper } }),
                2 | 3 => {
                    json!({ "press": { "issue": issue, "remedy": "fall-back", "text": self.dice.word(MODELS) } })
                }
                4 => {
                    json!({ "issue": { "id": issue, "overrides": { "model": self.dice.word("mine none") } } })
                }
                5 => {
                    json!({ "config": { "reaper": { "fallbacks": self.fallbacks().unwrap_or_default() } } })
                }
                6 => {
                    json!({ "agent": { "id": helper, "onWake": "fails", "error": self.dice.pick(&ERRORS) } })
                }
                7 => {
                    json!({ "agent": { "id": self.dice.pick(&story.agents), "status": "paused" } })
                }
                _ => self.fault("state.write state.write issue.override issue.update wake"),
            };
            if !step["press"].is_null() && self.dice.percent(15) {
                step["fail"] = self.remedy_fault();
            }
            script.push((self.dice.between(0, 4), step));
        }
        let recovers = json!({ "agent": { "id": agent, "onWake": "finishes" } });
        script.extend(self.dice.maybe(75, |dice| (dice.between(0, 15), recovers)));
        script
    }
}
