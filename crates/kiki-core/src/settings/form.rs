//! The admin form's JSON Schema.

use schemars::{Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::Value;

/// Paperclip's form follows no reference, and its validator refuses formats that it does not know.
pub fn schema() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generator = settings.with_transform(RecursiveTransform(simplify)).into_generator();
    let mut schema = generator.into_root_schema_for::<super::fields::Form>();
    schema.remove("title");
    schema.to_value()
}

fn simplify(schema: &mut Schema) {
    if schema.get("format").is_some_and(|format| format != "secret-ref") {
        schema.remove("format");
    }
    // The form builds a section's default from its fields', and would submit a null.
    if schema.get("default").is_some_and(|default| default.is_null() || default.is_object()) {
        schema.remove("default");
    }
    schema.remove("writeOnly");
    if schema.get("type").is_some_and(|kind| kind == "array") {
        // The form shows a list for the first type. Through the API, one string will do.
        schema.insert("type".into(), ["array", "string"].into());
    }
}
