//! The company's settings: the scenario's `config`, under whatever `--set` holds fixed.

use serde_json::{Map, Value, json};

#[derive(Clone, Default)]
pub struct Settings {
    value: Value,
    text: String,
    fixed: Map<String, Value>,
    pub webhook_address: Option<String>,
}

impl Settings {
    pub fn new(config: &Map<String, Value>, fixed: &Map<String, Value>) -> Self {
        let value = json!({ "slack": { "botToken": true } });
        let mut settings = Settings { value, fixed: fixed.clone(), ..Settings::default() };
        settings.change(config);
        settings
    }

    /// Merges tables. A key may be dotted, and null removes one.
    pub fn change(&mut self, changes: &Map<String, Value>) {
        merge(&mut self.value, changes);
        merge(&mut self.value, &self.fixed);
        if let Some(slack) = self.value.get_mut("slack").and_then(Value::as_object_mut) {
            for token in ["botToken", "appToken"] {
                // The component learns only whether a secret is set.
                if slack.remove(token).is_some_and(|secret| secret != false && secret != "") {
                    slack.insert(token.into(), true.into());
                }
            }
        }
        match self.value.pointer_mut("/alerts/webhookUrl") {
            Some(Value::Bool(false)) | None => self.webhook_address = None,
            Some(Value::Bool(true)) => drop(self.webhook_address.get_or_insert_default()),
            Some(address) => {
                self.webhook_address = Some(std::mem::replace(address, true.into()).to_string());
            }
        }
        self.text = self.value.to_string();
    }

    /// The changes as the timeline shows them, with no secret.
    pub fn describe(changes: &Map<String, Value>) -> String {
        let shown = changes.iter().map(|(key, value)| match value {
            Value::Object(group) => {
                let dotted = group.iter().map(|(name, it)| (format!("{key}.{name}"), it.clone()));
                Self::describe(&dotted.collect())
            }
            Value::Null => format!("no {key}"),
            Value::String(_) if key.ends_with("Token") || key.ends_with("webhookUrl") => {
                format!("a new {key}")
            }
            _ => format!("{key} = {value}"),
        });
        shown.collect::<Vec<_>>().join(", ")
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn string(&self, pointer: &str) -> Option<&str> {
        self.value.pointer(pointer)?.as_str()
    }

    pub fn is_on(&self, pointer: &str) -> bool {
        self.value.pointer(pointer).is_some_and(|value| *value == true)
    }

    pub fn channels(&self) -> impl Iterator<Item = &str> {
        let read = self.value.pointer("/signals/channels").and_then(Value::as_array);
        let written = ["/slack/alertChannel", "/proposals/channel"].map(|key| self.string(key));
        written.into_iter().flatten().chain(read.into_iter().flatten().filter_map(Value::as_str))
    }
}

fn merge(target: &mut Value, changes: &Map<String, Value>) {
    if !target.is_object() {
        *target = json!({});
    }
    for (key, change) in changes {
        match (key.split_once('.'), change) {
            (Some((group, rest)), _) => {
                merge(&mut target[group], &Map::from_iter([(rest.into(), change.clone())]));
            }
            (None, Value::Object(group)) => merge(&mut target[key], group),
            (None, Value::Null) => drop(target.as_object_mut().and_then(|map| map.remove(key))),
            (None, _) => target[key] = change.clone(),
        }
    }
}
