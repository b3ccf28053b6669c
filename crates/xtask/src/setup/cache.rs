//! Tools that are kept between runs, outside the checkout.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::process::is_root;

/// Written last, so an entry without it was interrupted.
const COMPLETE: &str = ".complete";

/// The entry's folder, if it was filled to the end.
pub fn find(name: &str) -> Result<Option<PathBuf>> {
    let entry = folder()?.join(name);
    Ok(entry.join(COMPLETE).exists().then_some(entry))
}

/// The entry's folder. If it is missing, `fill` creates it at the path that it is given.
pub fn ensure(name: &str, doing: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    ensure_in(&folder()?, name, doing, fill)
}

fn ensure_in(
    cache: &Path,
    name: &str,
    doing: &str,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let entry = cache.join(name);
    let _lock = lock(cache, name).with_context(|| {
        format!("cannot write to {}; set KIKI_CACHE to another folder", cache.display())
    })?;
    if !entry.join(COMPLETE).exists() {
        eprintln!("{doing}, into {}", entry.display());
        if entry.exists() {
            fs::remove_dir_all(&entry)?;
        }
        // Filled in place: a conda environment cannot be moved.
        fill(&entry)?;
        File::create(entry.join(COMPLETE))?;
    }
    Ok(entry)
}

fn lock(cache: &Path, name: &str) -> std::io::Result<File> {
    fs::create_dir_all(cache)?;
    let file = File::create(cache.join(format!("{name}.lock")))?;
    file.lock()?;
    Ok(file)
}

fn folder() -> Result<PathBuf> {
    if let Some(chosen) = env::var_os("KIKI_CACHE") {
        return Ok(std::path::absolute(chosen)?);
    }
    // Postgres refuses root, so Paperclip then runs as `nobody`, who cannot read root's home.
    if is_root() {
        return Ok("/var/tmp/kiki-cache".into());
    }
    Ok(dirs::cache_dir().context("there is no home folder; set KIKI_CACHE")?.join("kiki"))
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    fn fill_with(file: &'static str) -> impl FnOnce(&Path) -> Result<()> {
        move |entry| {
            fs::create_dir(entry)?;
            Ok(fs::write(entry.join(file), "")?)
        }
    }

    #[test]
    fn a_complete_entry_is_not_filled_again() {
        let cache = tempfile::tempdir().unwrap();
        ensure_in(cache.path(), "tool", "Filling", fill_with("first")).unwrap();
        let entry = ensure_in(cache.path(), "tool", "Filling", fill_with("second")).unwrap();
        assert!(entry.join("first").exists() && !entry.join("second").exists());
    }

    #[test]
    fn an_interrupted_entry_is_filled_from_scratch() {
        let cache = tempfile::tempdir().unwrap();
        let interrupted = ensure_in(cache.path(), "tool", "Filling", |entry| {
            fill_with("half")(entry)?;
            bail!("interrupted")
        });
        assert!(interrupted.is_err());
        let entry = ensure_in(cache.path(), "tool", "Filling", fill_with("whole")).unwrap();
        assert!(entry.join("whole").exists() && !entry.join("half").exists());
    }
}
