//! Which keys are settings, according to the admin form's schema.

use std::sync::LazyLock;

use serde_json::{Map, Value};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../paperclip/settings.schema.json"))
        .expect("the schema is generated JSON")
});

/// The first dotted key that names no setting. Values are for the component to judge.
pub fn unknown_setting(config: &Map<String, Value>) -> Option<String> {
    config.iter().find_map(|(key, value)| unknown_below(key, value))
}

fn unknown_below(path: &str, value: &Value) -> Option<String> {
    let field = path.split('.').fold(&*SCHEMA, |group, key| &group["properties"][key]);
    if field.is_null() {
        return Some(path.into());
    }
    let mut members = value.as_object().filter(|_| field["properties"].is_object())?.iter();
    members.find_map(|(key, value)| unknown_below(&format!("{path}.{key}"), value))
}
