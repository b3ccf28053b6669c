//! The built component under wasmtime: compiled once, with a fresh instance for each hook.

mod hook;
mod locate;

use std::path::Path;

use anyhow::Result;
use wasmtime::component::{HasSelf, Linker};
use wasmtime::{
    Cache, CacheConfig, Config, Engine, InstanceAllocationStrategy, PoolingAllocationConfig,
};

pub use self::{hook::*, locate::locate};
use crate::bindings::{Kiki, KikiPre};
use crate::scenario::BadInput;

const LARGEST_COMPONENT_MB: u64 = 64;
/// Wiping this much of an instance's memory for the next is quicker than mapping it anew.
const MEMORY_KEPT: usize = 16 << 20;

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
        let engine = engine()?;
        let mut linker = Linker::new(&engine);
        wasmtime_wasi::p2::add_to_linker_sync(&mut linker)?;
        Kiki::add_to_linker::<_, HasSelf<_>>(&mut linker, Sandbox::world)?;
        let ready = wasmtime::component::Component::new(&engine, &wasm)
            .and_then(|component| KikiPre::new(linker.instantiate_pre(&component)?))
            .map_err(|error| bad(format!("not Kiki's component: {error:#}")))?;
        Ok(Component { ready, fuel: DEFAULT_FUEL })
    }
}

fn engine() -> wasmtime::Result<Engine> {
    let mut pool = PoolingAllocationConfig::new();
    pool.linear_memory_keep_resident(MEMORY_KEPT).table_keep_resident(MEMORY_KEPT);
    let mut config = Config::new();
    config.consume_fuel(true).cache(cache());
    // The pool reserves more address space than some machines allow.
    Engine::new(config.allocation_strategy(pool))
        .or_else(|_| Engine::new(config.allocation_strategy(InstanceAllocationStrategy::OnDemand)))
}

/// Compiling takes seconds. A cache that cannot be written costs only that time.
fn cache() -> Option<Cache> {
    let mut config = CacheConfig::new();
    config.with_directory(dirs::cache_dir()?.join("kiki-host-sim"));
    Cache::new(config).ok()
}
