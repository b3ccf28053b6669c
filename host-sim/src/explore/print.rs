//! A generated scenario as TOML, laid out as a person would write it.

use serde_json::{Map, Value};

/// Keys that lead a table. The rest follow in alphabetical order.
const LEADING: [&str; 9] = ["about", "until", "at", "every", "times", "id", "call", "how", "route"];

pub fn to_toml(scenario: &Value) -> String {
    let (mut plain, mut lists, mut settings) = (String::new(), String::new(), String::new());
    for (key, value) in scenario.as_object().map(fields).unwrap_or_default() {
        match value {
            Value::Object(groups) if key == "config" => {
                for (name, group) in fields(groups) {
                    settings += &format!("{name} = {}\n", inline(group));
                }
            }
            Value::Array(items) if items.iter().all(Value::is_object) => {
                let items: String = items.iter().map(|it| format!("  {},\n", inline(it))).collect();
                lists += &format!("\n{key} = [\n{items}]\n");
            }
            _ => plain += &format!("{key} = {}\n", inline(value)),
        }
    }
    format!("{plain}{lists}\n[config]\n{settings}")
}

fn fields(table: &Map<String, Value>) -> Vec<(&String, &Value)> {
    let mut fields: Vec<_> = table.iter().filter(|(_, value)| !value.is_null()).collect();
    fields.sort_by_key(|(key, _)| LEADING.iter().position(|it| it == key).unwrap_or(LEADING.len()));
    fields
}

fn inline(value: &Value) -> String {
    match value {
        Value::Object(table) => {
            let pairs =
                fields(table).into_iter().map(|(key, it)| format!("{key} = {}", inline(it)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        // JSON writes strings, numbers and booleans as TOML does.
        scalar => scalar.to_string(),
    }
}
