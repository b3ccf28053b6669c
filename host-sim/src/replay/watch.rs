//! Notes for the checkers what Kiki's routes show: presses, the state of remedies, and texts.

use serde_json::Value;

use super::{Replay, items};
use crate::journal::{Fact, KIKI};
use crate::scenario::PERSON;

impl Replay<'_> {
    /// Pressing a remedy again while it is at work asks for nothing new.
    pub(super) fn note_press(&mut self, body: &Value) {
        let status = self.status();
        let found = items(&status, "incidents").find(|it| it["id"] == body["incidentId"]);
        let mend = found.map_or(&Value::Null, |found| &found["mend"]);
        if mend["state"] == "working" && mend["remedy"] == body["remedy"] {
            return;
        }
        // Without a `situation`, the person takes the incident as Kiki finds it.
        let issues = match found.filter(|_| body["situation"].is_string()) {
            Some(found) => {
                let held = items(found, "issueIds").chain([&found["rootIssue"]["issueId"]]);
                let held = held.filter_map(|id| self.world.issues.find(id.as_str()?));
                let issues = self.world.issues.with_blockers(held.collect());
                issues.into_iter().map(|it| self.world.issues[it].row.id.clone()).collect()
            }
            None => self.world.issues.all.iter().map(|issue| issue.row.id.clone()).collect(),
        };
        let (incident, remedy) = (text(&body["incidentId"]), text(&body["remedy"]));
        self.world.record(PERSON, None, String::new(), Fact::Pressed { incident, remedy, issues });
    }

    /// Records each remedy that the results route has begun to give in a new state.
    pub(super) fn note_mends(&mut self) {
        let results = self.read_quietly("results");
        let mends: Vec<_> = items(&results, "mends").collect();
        self.mends_at_work = mends.iter().any(|mend| mend["state"] == "working");
        for mend in mends.into_iter().rev() {
            let fields = ["incidentId", "remedy", "state", "at"].map(|key| text(&mend[key]));
            if self.mend_states.insert(fields.clone()) {
                let [incident, remedy, state, _] = fields;
                let fact = Fact::MendIs { incident, remedy, state };
                self.world.record(KIKI, None, String::new(), fact);
            }
        }
    }

    pub(super) fn note_shown(&mut self, answer: &Value) {
        if self.world.has_secrets() {
            let text = readable(answer);
            self.world.record(KIKI, None, String::new(), Fact::Shown { text });
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

/// An answer's texts. Its ids are left out: here they spell the identifier, and in Paperclip not.
fn readable(value: &Value) -> String {
    let is_id = |key: &str| {
        key.ends_with("Id") || key.ends_with("Ids") || ["id", "situation", "next"].contains(&key)
    };
    let parts: Vec<_> = match value {
        Value::Array(items) => items.iter().map(readable).collect(),
        Value::Object(fields) => {
            fields.iter().filter(|(key, _)| !is_id(key)).map(|(_, it)| readable(it)).collect()
        }
        other => return text(other),
    };
    parts.join("\n")
}
