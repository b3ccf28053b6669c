//! Takes away from a failing scenario whatever it can spare and still fail the same way.

use serde_json::Value;

use super::company::span;
use super::{Failure, attempt};
use crate::component::Component;

/// At the default of a minute, a slow world would take hundreds of times as long to try.
const SCHEDULES: [&str; 2] = ["/heartbeat", "/jobInterval"];
/// Without these a world would lack the time to settle, which would look like the same failure.
const PACING: [&str; 10] = [
    "settlesAfter",
    "stallAfter",
    "stageWarnAfter",
    "noProgressLimit",
    "limit",
    "cooldown",
    "wakesPerSweep",
    "wakesPerHour",
    "maxRun",
    "loopWindow",
];

struct Shrinker<'a> {
    component: &'a Component,
    scenario: Value,
    failure: Failure,
}

pub fn shrink(component: &Component, scenario: Value, failure: Failure) -> (Value, Failure) {
    let mut shrinker = Shrinker { component, scenario, failure };
    loop {
        let before = shrinker.scenario.clone();
        shrinker.cut_short();
        for list in ["steps", "issues", "agents"] {
            shrinker.thin_out(list);
        }
        shrinker.drop_fields();
        if shrinker.scenario == before {
            return (shrinker.scenario, shrinker.failure);
        }
    }
}

/// The rule and the first words of its complaint, without ids and numbers.
fn kind(failure: &Failure) -> (&str, Vec<&str>) {
    let words = failure.text.split(' ').filter(|word| !word.contains(char::is_numeric));
    (failure.rule, words.take(6).collect())
}

impl Shrinker<'_> {
    fn must_settle(&self) -> bool {
        ["settled", "ends", "overrides"].contains(&self.failure.rule)
    }

    /// Keeps the edit if the scenario is still valid and breaks the same rule in the same way.
    fn try_edit(&mut self, edit: impl FnOnce(&mut Value)) -> bool {
        let mut candidate = self.scenario.clone();
        edit(&mut candidate);
        let failures = attempt(self.component, &candidate).map(|(failures, _)| failures);
        let same = failures.into_iter().flatten().find(|it| kind(it) == kind(&self.failure));
        same.map(|failure| (self.scenario, self.failure) = (candidate, failure)).is_some()
    }

    fn cut_short(&mut self) {
        if !self.must_settle() {
            let until = span(self.failure.at);
            self.try_edit(|scenario| scenario["until"] = until.into());
        }
    }

    fn length(&self, list: &str) -> usize {
        self.scenario[list].as_array().map_or(0, Vec::len)
    }

    fn thin_out(&mut self, list: &str) {
        let mut size = self.length(list);
        while size > 0 {
            let mut start = 0;
            while start < self.length(list) {
                let range = start..self.length(list).min(start + size);
                if !self
                    .try_edit(|it| drop(it[list].as_array_mut().map(|items| items.drain(range))))
                {
                    start += size;
                }
            }
            size /= 2;
        }
    }

    fn drop_fields(&mut self) {
        let mut pending = vec![String::new()];
        while let Some(pointer) = pending.pop() {
            let is_pacing = PACING.iter().any(|key| pointer.ends_with(key));
            let is_field = pointer.ends_with(char::is_alphabetic) && pointer != "/about";
            let Some(value) = self.scenario.pointer(&pointer).filter(|it| !it.is_null()).cloned()
            else {
                continue;
            };
            // A step that lost only its `times` would repeat for ever.
            let every = pointer.strip_suffix("/times").map(|step| format!("{step}/every"));
            let every = every.and_then(|it| self.scenario.pointer(&it)).filter(|it| !it.is_null());
            if SCHEDULES.contains(&pointer.as_str())
                || (self.must_settle() && is_pacing)
                || every.is_some()
            {
                continue;
            }
            let is_frame = ["/steps", "/config", "/config/reaper"].contains(&pointer.as_str());
            if is_field
                && !is_frame
                && self.try_edit(|it| drop(it.pointer_mut(&pointer).map(Value::take)))
            {
                continue;
            }
            match value {
                Value::Object(table) => {
                    pending.extend(table.keys().map(|key| format!("{pointer}/{key}")))
                }
                Value::Array(items) => {
                    pending.extend((0..items.len()).map(|at| format!("{pointer}/{at}")))
                }
                _ => {}
            }
        }
    }
}
