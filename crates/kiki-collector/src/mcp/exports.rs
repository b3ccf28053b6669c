//! The folders that the operator allowed, and no way out of them.

use std::path::{Path, PathBuf};

use crate::failure::Failure;

const NAMES_SHOWN: usize = 20;

/// Canonical paths.
pub struct ExportDirs(Vec<PathBuf>);

impl ExportDirs {
    pub fn new(dirs: &[PathBuf]) -> Result<Self, Failure> {
        let canonical = |dir: &PathBuf| {
            let found = dir.canonicalize().ok().filter(|dir| dir.is_dir());
            found.ok_or_else(|| {
                Failure::BadInput(format!("--export-dir {} is not a folder.", dir.display()))
            })
        };
        dirs.iter().map(canonical).collect::<Result<_, _>>().map(Self)
    }

    /// Where `path` really leads, if that is inside an allowed folder. The export reader follows
    /// no link from there. One error serves "outside" and "absent", so it reveals neither.
    pub fn resolve(&self, path: &str) -> Result<PathBuf, Failure> {
        if self.0.is_empty() {
            return Err(Failure::BadInput(
                "No folder is allowed for exports. Ask the operator to start the collector with \
                 --export-dir DIR."
                    .to_owned(),
            ));
        }
        let mut targets = self.0.iter().filter_map(|dir| dir.join(path).canonicalize().ok());
        targets.find(|target| self.0.iter().any(|dir| target.starts_with(dir))).ok_or_else(|| {
            let names: Vec<_> = self.0.iter().flat_map(|dir| names_in(dir)).collect();
            let names = names[..names.len().min(NAMES_SHOWN)].join(", ");
            Failure::BadInput(format!(
                "There is no such export in the folders that the operator allowed. They hold: {names}"
            ))
        })
    }
}

fn names_in(dir: &Path) -> Vec<String> {
    let children = dir.read_dir().into_iter().flatten().flatten();
    let names = children.map(|child| child.file_name().to_string_lossy().into_owned());
    let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    names
}
