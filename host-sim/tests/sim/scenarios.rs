//! Replays `tests/scenarios/**/*.toml` against the timelines in `tests/snapshots/`.

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use host_sim::replay::{Options, replay};
use host_sim::report::Report;
use host_sim::scenario::ScenarioFile;
use rayon::prelude::*;

use crate::{COMPONENT, repository};

/// The files with this extension, as paths from `root` without it.
fn stems(root: &Path, folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(stems(root, &path, extension));
        } else if path.extension().is_some_and(|it| it == extension) {
            found.push(path.strip_prefix(root).unwrap().with_extension(""));
        }
    }
    found.sort();
    found
}

fn scenarios() -> Vec<PathBuf> {
    let root = repository().join("tests/scenarios");
    stems(&root, &root, "toml")
}

fn check(stem: &Path) {
    let name = format!("tests/scenarios/{}.toml", stem.display());
    let text = std::fs::read_to_string(repository().join(&name)).unwrap();
    let file = ScenarioFile::parse(&name, &text).unwrap_or_else(|error| panic!("{error}"));
    let replayed = replay(&COMPONENT, &file, &Options::default());
    let timeline = Report { file: &file, replayed: &replayed }.text(false);
    assert!(replayed.passed(), "\n{timeline}");

    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(repository().join("tests/snapshots").join(stem.parent().unwrap()));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let snapshot = stem.file_name().unwrap().to_str().unwrap();
    settings.bind(|| insta::assert_snapshot!(snapshot, timeline));
}

/// `SCENARIO=reaper/` keeps the paths that contain that text.
#[test]
fn every_scenario_passes_with_its_accepted_timeline() {
    let filter = std::env::var("SCENARIO").unwrap_or_default();
    let mut chosen = scenarios();
    chosen.retain(|stem| format!("tests/scenarios/{}.toml", stem.display()).contains(&filter));
    assert!(!chosen.is_empty(), "no scenario's path contains {filter:?}");
    std::sync::LazyLock::force(&COMPONENT);
    let failed: Vec<_> =
        chosen.par_iter().filter(|stem| catch_unwind(|| check(stem)).is_err()).collect();
    assert!(failed.is_empty(), "{} of {} failed: {failed:#?}", failed.len(), chosen.len());
}

#[test]
fn no_snapshot_outlives_its_scenario() {
    let (root, scenarios) = (repository().join("tests/snapshots"), scenarios());
    let mut orphans = stems(&root, &root, "snap");
    orphans.retain(|stem| !scenarios.contains(stem));
    assert_eq!(orphans, Vec::<PathBuf>::new());
}
