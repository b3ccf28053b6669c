//! The two descriptions of the fields: the JSON Schema for Paperclip, and the settings page's form.

use indexmap::IndexMap;
use schemars::{Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, json, value::RawValue};

use crate::{
    api::settings::{Control, FormField, FormSection},
    settings::{Form, tokens},
};

/// What Paperclip checks a save against. Its validator refuses keywords that it does not know.
pub fn schema() -> Value {
    let mut schema = generate(|schema| {
        simplify(schema);
        schema.remove("control");
        schema.remove("advanced");
    });
    // Paperclip's refusal quotes the pattern and not the value, so the group's name is the reason.
    let reason = "no_token_or_webhook_address_in_this_field";
    let text = format!(r"^(?<{reason}>(?![\s\S]*?(?:{})))", tokens::pattern());
    let anywhere = json!({ "$ref": "#/definitions/withoutTokens" });
    schema["definitions"]["withoutTokens"] = json!({
        "type": ["array", "boolean", "null", "number", "object", "string"],
        "pattern": text,
        "items": anywhere,
        "additionalProperties": anywhere,
    });
    schema["allOf"] = json!([anywhere]);
    schema
}

/// The page's sections and fields, in the order of their declaration.
pub fn form() -> Vec<FormSection> {
    let schema = generate(simplify);
    let sections =
        in_order::<Box<RawValue>>(&Form::default()).into_iter().map(|(key, defaults)| {
            let section = &schema["properties"][&key];
            let fields = match section.get("properties") {
                Some(fields) => in_order::<IgnoredAny>(&defaults)
                    .keys()
                    .map(|name| field(format!("{key}.{name}"), &fields[name]))
                    .collect(),
                None => vec![field(key.clone(), section)],
            };
            let description = section.get("properties").map(|_| text(&section["description"]));
            FormSection { key, title: text(&section["title"]), description, fields }
        });
    sections.collect()
}

/// A schema's properties are sorted by name, while a struct is written out as it was declared.
fn in_order<T: for<'de> Deserialize<'de>>(fields: &impl Serialize) -> IndexMap<String, T> {
    let json = serde_json::to_string(fields).expect("settings have string keys");
    serde_json::from_str(&json).expect("a struct is an object")
}

fn field(key: String, schema: &Value) -> FormField {
    let choices = Vec::deserialize(&schema["enum"]).unwrap_or_default();
    let control = match (schema.get("control"), schema["type"].as_str()) {
        (Some(named), _) => Control::deserialize(named).expect("a field names a known control"),
        _ if !choices.is_empty() => Control::Choice,
        (_, Some("boolean")) => Control::Toggle,
        (_, Some("integer")) => Control::Count,
        _ => Control::Text,
    };
    let default = schema.get("default").filter(|default| !default.is_array());
    FormField {
        key,
        label: text(&schema["title"]),
        description: text(&schema["description"]),
        control,
        choices,
        default: default.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned)),
        is_advanced: schema["advanced"] == true,
    }
}

fn text(value: &Value) -> String {
    value.as_str().expect("every setting has a title and a sentence").to_owned()
}

fn generate(transform: fn(&mut Schema)) -> Value {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generator = settings.with_transform(RecursiveTransform(transform)).into_generator();
    let mut schema = generator.into_root_schema_for::<Form>();
    schema.remove("title");
    schema.to_value()
}

fn simplify(schema: &mut Schema) {
    let is_secret = schema.get("format").is_some_and(|format| format == "secret-ref");
    if !is_secret {
        schema.remove("format");
    }
    if is_secret || schema.get("default").is_some_and(|it| it.is_null() || it.is_object()) {
        schema.remove("default");
    }
    if schema.get("items").is_some_and(|items| items["type"] == "string") {
        // Through the API, one string will do.
        schema.insert("type".into(), ["array", "string"].into());
    }
}
