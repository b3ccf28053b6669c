//! host-sim's one integration-test binary, so that the component is compiled once.

mod command;
mod errors;
mod explore;
mod record;
mod scenarios;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use host_sim::component::Component;

static WASM: LazyLock<PathBuf> = LazyLock::new(|| xtask::component::build().unwrap());
static COMPONENT: LazyLock<Component> = LazyLock::new(|| Component::load(&WASM).unwrap());

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}
