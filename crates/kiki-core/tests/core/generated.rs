//! Files that come from Rust types. `KIKI_BLESS=1` rewrites them.

use std::{collections::BTreeMap, env, ffi::OsString, fs, path::Path};

use serde_json::Value;

fn assert_current(file: &str, generate: impl Fn(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
    if env::var_os("KIKI_BLESS").is_some() {
        fs::write(&path, generate(&fs::read_to_string(&path).unwrap_or_default())).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap();
    assert!(committed == generate(&committed), "{file} is stale: run this test with KIKI_BLESS=1");
}

fn leaves(prefix: &str, schema: &Value) -> Vec<(String, Value)> {
    let Some(properties) = schema["properties"].as_object() else {
        return vec![(prefix.trim_end_matches('.').to_owned(), schema.clone())];
    };
    properties.iter().flat_map(|(key, field)| leaves(&format!("{prefix}{key}."), field)).collect()
}

#[test]
fn the_admin_form_matches_the_settings() {
    let schema = kiki_core::settings::schema();
    assert_current("paperclip/settings.schema.json", |_| format!("{schema:#}\n"));
}

#[test]
fn the_manual_lists_every_setting_with_its_title_and_sentence() {
    const HEAD: &str = "| Key | In the form | Default | Meaning |\n|---|---|---|---|\n";
    let mut rows = String::new();
    for (key, field) in leaves("", &kiki_core::settings::schema()) {
        let default = match &field["default"] {
            Value::String(text) => format!("`{text}`"),
            Value::Null | Value::Array(_) => String::new(),
            other => format!("`{other}`"),
        };
        let (title, sentence) = (field["title"].as_str(), field["description"].as_str());
        rows += &format!("| `{key}` | {} | {default} | {} |\n", title.unwrap(), sentence.unwrap());
    }
    assert_current("docs/settings.md", |page| {
        format!("{}{HEAD}{rows}", page.split(HEAD).next().unwrap())
    });
}

#[test]
fn the_page_has_the_types_of_the_routes() {
    let generate = |folder: &Path| {
        let config = ts_rs::Config::new().with_large_int("number").with_out_dir(folder);
        kiki_core::api::export(&config.with_import_extension(Some("ts"))).unwrap();
    };
    let files = |folder: &Path| -> BTreeMap<OsString, String> {
        let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
        entries.map(|it| (it.file_name(), fs::read_to_string(it.path()).unwrap())).collect()
    };
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../paperclip/ui/api");
    let fresh = tempfile::tempdir().unwrap();
    generate(fresh.path());
    if env::var_os("KIKI_BLESS").is_some() {
        fs::remove_dir_all(&committed).ok();
        fs::create_dir(&committed).unwrap();
        files(fresh.path())
            .iter()
            .for_each(|(name, it)| fs::write(committed.join(name), it).unwrap());
    }
    let is_current = files(&committed) == files(fresh.path());
    assert!(is_current, "paperclip/ui/api is stale: run this test with KIKI_BLESS=1");
}
