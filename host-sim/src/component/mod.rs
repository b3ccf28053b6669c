//! The built component under wasmtime: compiled once, with a fresh instance for each hook.

mod cache;
mod hook;
mod locate;
mod memory;

use std::path::Path;

use anyhow::Result;
use wasmtime::component::{HasSelf, Linker};
use wasmtime::{Config, Engine};

pub use self::{hook::*, locate::locate, memory::MOST_MEMORY};
use crate::bindings::{Kiki, KikiPre};
use crate::scenario::BadInput;

const LARGEST_COMPONENT_MB: u64 = 64;

pub struct Component {
    ready: KikiPre<Sandbox>,
    /// The most instructions that one hook may run.
    pub fuel: u64,
}

impl Component {
    pub fn load(path: &Path) -> Result<Self> {
        let bad = |cause: String| BadInput(format!("{}: {cause}", path.display()));
        let size = std::fs::metadata(path).map_err(|error| bad(error.to_string()))?.len();
        if size > LARGEST_COMPONENT_MB << 20 {
            return Err(bad(format!("larger than the limit of {LARGEST_COMPONENT_MB} MB")).into());
        }
        let wasm = std::fs::read(path).map_err(|error| bad(error.to_string()))?;
        let engine = Engine::new(memory::reuse_memory(&mut Config::new()).consume_fuel(true))?;
        let mut linker = Linker::new(&engine);
        wasmtime_wasi::p2::add_to_linker_sync(&mut linker)?;
        Kiki::add_to_linker::<_, HasSelf<_>>(&mut linker, Sandbox::world)?;
        let ready = cache::compile(&engine, &wasm)
            .and_then(|component| KikiPre::new(linker.instantiate_pre(&component)?))
            .map_err(|error| bad(format!("not Kiki's component: {error:#}")))?;
        Ok(Component { ready, fuel: DEFAULT_FUEL })
    }
}
