//! Files that come from Rust types. `KIKI_BLESS=1` rewrites them.

use std::{collections::BTreeMap, env, ffi::OsString, fs, path::Path};

use kiki_core::{api::settings::FormField, settings_page};
use serde_json::json;

fn assert_current(file: &str, generate: impl Fn(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
    if env::var_os("KIKI_BLESS").is_some() {
        fs::write(&path, generate(&fs::read_to_string(&path).unwrap_or_default())).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap();
    assert!(committed == generate(&committed), "{file} is stale: run this test with KIKI_BLESS=1");
}

#[test]
fn the_schema_and_the_form_match_the_settings() {
    let (schema, form) = (settings_page::schema(), json!(settings_page::form()));
    assert_current("paperclip/settings.schema.json", |_| format!("{schema:#}\n"));
    assert_current("paperclip/settings.form.json", |_| format!("{form:#}\n"));
}

#[test]
fn messages_have_the_labels_of_the_form() {
    let mut labels = String::new();
    for section in settings_page::form() {
        if section.description.is_some() {
            labels += &format!("{}\t{}\n", section.key, section.title);
        }
        labels.extend(section.fields.iter().map(|it| format!("{}\t{}\n", it.key, it.label)));
    }
    assert_current("crates/kiki-core/src/settings/labels.tsv", |_| labels.clone());
}

#[test]
fn the_manual_lists_every_setting_with_its_label_and_sentence() {
    const HEADING: &str = "## Every setting\n";
    let mut tables = String::new();
    for section in settings_page::form() {
        // A setting that stands alone joins the table before it.
        if let Some(description) = section.description {
            tables += &format!("\n### {}\n\n{description}\n\n", section.title);
            tables += "| Label | Key | Default | Meaning |\n|---|---|---|---|\n";
        }
        for FormField { label, key, default, description, .. } in section.fields {
            let default = default.map(|it| format!("`{it}`")).unwrap_or_default();
            tables += &format!("| {label} | `{key}` | {default} | {description} |\n");
        }
    }
    assert_current("docs/settings.md", |page| {
        format!("{}{HEADING}{tables}", page.split(HEADING).next().unwrap())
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
