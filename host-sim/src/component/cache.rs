//! Compiling takes seconds, so the machine code is kept in the user's cache folder.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use wasmtime::component::Component;
use wasmtime::{Engine, Result};

const MOST_KEPT: usize = 16;

pub fn compile(engine: &Engine, wasm: &[u8]) -> Result<Component> {
    let Some(folder) = folder() else { return Component::new(engine, wasm) };
    let mut hasher = DefaultHasher::new();
    (wasm, engine.precompile_compatibility_hash()).hash(&mut hasher);
    let path = folder.join(format!("{:016x}.cwasm", hasher.finish()));
    // SAFETY: only `keep` writes here, with wasmtime's own output, and never to a file in use.
    if let Ok(component) = unsafe { Component::deserialize_file(engine, &path) } {
        return Ok(component);
    }
    let component = Component::new(engine, wasm)?;
    // A cache that cannot be written costs only time.
    let _ = keep(&folder, &path, &component.serialize()?);
    Ok(component)
}

fn folder() -> Option<PathBuf> {
    let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    Some(named.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("kiki-host-sim"))
}

fn keep(folder: &Path, path: &Path, code: &[u8]) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(code)?;
    file.as_file().sync_all()?;
    file.persist(path)?;

    let mut kept = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        kept.push((entry.metadata()?.modified()?, entry.path()));
    }
    kept.sort();
    kept.iter().rev().skip(MOST_KEPT).try_for_each(|(_, old)| std::fs::remove_file(old))
}
