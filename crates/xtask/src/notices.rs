//! The licences of the libraries inside the package, which must travel with their code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

/// The folders of the npm packages that an esbuild metafile names.
pub fn bundled(metafile: &Path) -> Result<BTreeSet<PathBuf>> {
    let meta: Value = serde_json::from_slice(&fs::read(metafile)?)?;
    let inputs = meta["inputs"].as_object().context("esbuild's metafile lists no inputs")?;
    let folders = inputs.keys().filter_map(|file| {
        let (above, within) = file.rsplit_once("node_modules/")?;
        let name = within.split('/').take(if within.starts_with('@') { 2 } else { 1 });
        Some(crate::root().join(above).join("node_modules").join(name.collect::<PathBuf>()))
    });
    Ok(folders.collect())
}

/// Each licence text once, under the names of the libraries that ship it.
pub fn gather(libraries: impl Iterator<Item = PathBuf>) -> Result<String> {
    let mut users: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for folder in libraries {
        let mut texts = licences(&folder)?;
        if texts.is_empty() {
            let missing = || format!("{} names no licence", folder.display());
            texts.push(declared(&folder).with_context(missing)?);
        }
        for text in texts {
            users.entry(text).or_default().insert(name(&folder));
        }
    }
    let sections = users.into_iter().map(|(text, names)| {
        format!("==== {}\n\n{}\n\n", Vec::from_iter(names).join(", "), text.trim_end())
    });
    Ok(sections.collect())
}

fn licences(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if ["LICEN", "UNLICENSE", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start)) {
            texts.push(fs::read_to_string(entry.path())?);
        }
    }
    Ok(texts)
}

/// What the manifest says, for a crate that is published without its licence file.
fn declared(folder: &Path) -> Result<String> {
    let manifest: toml::Value = toml::from_str(&fs::read_to_string(folder.join("Cargo.toml"))?)?;
    let field = |name| manifest.get("package").and_then(|package| package.get(name));
    let (licence, authors) = field("license").zip(field("authors")).context("nor its authors")?;
    Ok(format!("Licensed under {licence} by {authors}."))
}

/// `serde-1.0.200` or `@slack/socket-mode`.
fn name(folder: &Path) -> String {
    let path = folder.to_string_lossy();
    let parts = path.rsplit_once("node_modules/").or(path.rsplit_once('/'));
    parts.map_or(&*path, |(_, name)| name).to_owned()
}
