//! Notes for the checkers what Kiki's routes show: presses, fixes, braked loops and texts.

use std::collections::HashMap;

use serde_json::Value;

use super::{Replay, items};
use crate::journal::{Entry, Fact, Fix, KIKI, names};
use crate::scenario::PERSON;
use crate::world::FRESH_SESSION_REASON;

#[derive(Default)]
pub struct Watch {
    /// Each incident as it stood when a fix was last asked for or begun.
    incidents: HashMap<String, Incident>,
    fixes: Vec<WatchedFix>,
    /// The present request, if it presses a remedy that the status shows at work.
    pub repeated_press: Option<Fact>,
}

#[derive(Clone, Default)]
struct Incident {
    /// With its root and their blockers.
    issues: Vec<String>,
    is_a_failure: bool,
}

/// Its incident, remedy, label and time. Only a setting begins several at once, each with its label.
type Identity = [String; 4];

struct WatchedFix {
    identity: Identity,
    issues: Vec<String>,
    state: String,
}

fn identity(mend: &Value) -> Identity {
    let label = if mend["by"] == "Kiki" { "label" } else { "by" };
    ["incidentId", "remedy", label, "at"].map(|key| text(&mend[key]))
}

impl Replay<'_> {
    /// Gives the status that it read.
    pub(super) fn note_incidents(&mut self) -> Value {
        let status = self.status();
        for incident in items(&status, "incidents") {
            let all = &self.world.issues;
            let held = items(incident, "issueIds").chain([&incident["rootIssue"]["issueId"]]);
            let held = held.filter_map(|id| all.find(id.as_str()?)).collect();
            let issues = all.with_blockers(held).into_iter().map(|it| all[it].row.id.clone());
            let is_a_failure =
                incident["cause"] == "failing" || incident["cause"] == "provider-outage";
            let seen = Incident { issues: issues.collect(), is_a_failure };
            self.watch.incidents.insert(text(&incident["id"]), seen);
        }
        status
    }

    /// Pressing a remedy again while it is at work asks for nothing new.
    pub(super) fn note_press(&mut self, body: &Value) {
        // A fix whose first step was refused has left no trace, and must not seem to follow the press.
        self.read_fixes(self.world.journal.len(), false);
        let status = self.note_incidents();
        let found = items(&status, "incidents").find(|it| it["id"] == body["incidentId"]);
        let mend = found.map_or(&Value::Null, |found| &found["mend"]);
        let is_repeated = mend["state"] == "working"
            && ["incidentId", "remedy"].iter().all(|key| mend[key] == body[key]);
        let (incident, remedy) = (text(&body["incidentId"]), text(&body["remedy"]));
        let issues = self.watch.incidents.entry(incident.clone()).or_default().issues.clone();
        let text = body["text"].as_str().map(String::from);
        let pressed = Fact::Pressed { incident, remedy, issues, text };
        match is_repeated {
            true => self.watch.repeated_press = Some(pressed),
            false => self.world.record(PERSON, None, String::new(), pressed),
        }
    }

    /// Kiki judges a fix afresh at a press. If it has ended by that, the press was a new one.
    fn count_a_repeated_press(&mut self, first_entry: usize, known: usize) {
        let Some(pressed) = self.watch.repeated_press.take() else { return };
        let Fact::Pressed { incident, remedy, .. } = &pressed else { return };
        let goes_on = |it: &WatchedFix| {
            it.state == "working" && (&it.identity[0], &it.identity[1]) == (incident, remedy)
        };
        if !self.watch.fixes[..known].iter().any(goes_on) {
            self.world.record(PERSON, None, String::new(), pressed);
            self.world.journal[first_entry..].rotate_right(1);
        }
    }

    /// Records what the hook that wrote the journal from `first_entry` on did to the fixes.
    pub(super) fn note_fixes(&mut self, first_entry: usize, left_a_trace: bool) {
        let is_a_step = |it: &Entry| match &it.fact {
            Fact::Commented { body } => body.starts_with("Kiki, fix"),
            Fact::Woke { reason, .. } => {
                reason.starts_with("kiki: remedy") || reason == FRESH_SESSION_REASON
            }
            Fact::Overrode { .. } | Fact::Updated { .. } => it.who == KIKI,
            fact => matches!(fact, Fact::Created { .. } | Fact::BlockerAdded { .. }),
        };
        let may_begin = (left_a_trace && !self.watch.incidents.is_empty())
            || self.world.journal[first_entry..].iter().any(is_a_step);
        let is_at_work = self.watch.fixes.iter().any(|fix| fix.state == "working");
        if may_begin || is_at_work {
            self.read_fixes(first_entry, false);
        }
    }

    pub(super) fn note_inherited_fixes(&mut self) {
        self.read_fixes(self.world.journal.len(), true);
    }

    fn read_fixes(&mut self, first_entry: usize, are_inherited: bool) {
        if self.world.settings.string("/reaper/mode") != Some("act") {
            return;
        }
        let results = self.read_quietly("results");
        let Some(shown) = results["mends"].as_array() else { return };
        let (mut matched, known) = (Vec::new(), self.watch.fixes.len());
        // Beginning a fix notes the incidents anew, and one hook can begin several.
        let before = self.watch.incidents.clone();
        for mend in shown.iter().rev() {
            // Two presses within a second look the same.
            let mut unmatched = (0..self.watch.fixes.len()).filter(|it| !matched.contains(it));
            let seen = unmatched.find(|it| self.watch.fixes[*it].identity == identity(mend));
            let number = seen.unwrap_or_else(|| {
                let asked_for = before.get(&text(&mend["incidentId"])).cloned().unwrap_or_default();
                self.begin_fix(mend, asked_for, first_entry, are_inherited)
            });
            matched.push(number);
            self.set_fix_state(number, text(&mend["state"]), text(&mend["detail"]));
        }
        for number in 0..self.watch.fixes.len() {
            let fix = &self.watch.fixes[number];
            let may_be_hidden = fix.issues.iter().any(|id| self.world.visible_issue(id).is_err());
            if fix.state == "working" && !matched.contains(&number) && !may_be_hidden {
                self.set_fix_state(number, "gone".into(), String::new());
            }
        }
        self.count_a_repeated_press(first_entry, known);
    }

    fn begin_fix(
        &mut self,
        mend: &Value,
        asked_for: Incident,
        first_entry: usize,
        is_inherited: bool,
    ) -> usize {
        let identity = identity(mend);
        let [incident, remedy, ..] = identity.clone();
        self.note_incidents();
        let mut issues = self.watch.incidents.get(&incident).cloned().unwrap_or_default().issues;
        issues.extend(asked_for.issues);
        // A setting's fix is for the one issue that it names.
        let (label, is_by_setting) = (text(&mend["label"]), mend["by"] == "Kiki");
        issues.retain(|_| !is_by_setting);
        let is_its = |id: &str| is_inherited || (is_by_setting && names(&label, id));
        let all = self.world.issues.all.iter().filter(|issue| is_its(&issue.row.id));
        issues.extend(all.map(|issue| issue.row.id.clone()));
        issues.sort();
        issues.dedup();
        let number = self.watch.fixes.len();
        self.watch.fixes.push(WatchedFix {
            identity,
            issues: issues.clone(),
            state: String::new(),
        });
        let (by, is_for_a_failure) = (text(&mend["by"]), asked_for.is_a_failure);
        let fix =
            Fix { number, incident, remedy, label, by, issues, is_for_a_failure, is_inherited };
        self.world.record(KIKI, None, String::new(), Fact::FixBegan(fix));
        self.world.journal[first_entry..].rotate_right(1);
        number
    }

    fn set_fix_state(&mut self, number: usize, state: String, detail: String) {
        if std::mem::replace(&mut self.watch.fixes[number].state, state.clone()) != state {
            self.world.record(KIKI, None, String::new(), Fact::FixIs { number, state, detail });
        }
    }

    pub(super) fn note_loops(&mut self) {
        let mut looping = Vec::from_iter(0..self.world.issues.all.len());
        looping.retain(|number| self.world.outruns_its_brake(*number));
        let status = if looping.is_empty() { return } else { self.status() };
        for number in looping {
            let id = self.world.issues[number].row.id.as_str();
            let about = |it: &&Value| {
                it["cause"] == "looping"
                    && (it["issueId"] == id || it["rootIssue"]["issueId"] == id)
            };
            let shown = items(&status, "stalls").chain(items(&status, "incidents")).filter(about);
            let words = shown.flat_map(|it| [text(&it["headline"]), text(&it["evidence"])]);
            let text = Vec::from_iter(words).join(" ");
            self.world.record(KIKI, Some(number), String::new(), Fact::LoopShown { text });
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
