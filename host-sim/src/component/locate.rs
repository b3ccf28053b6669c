//! Finds the component when `--component` does not name it.

use std::path::{Path, PathBuf};

use crate::scenario::BadInput;

const PLACES: [&str; 3] = [
    "target/wasm32-wasip2/component/kiki_plugin.wasm",
    "wasm32-wasip2/component/kiki_plugin.wasm",
    "dist/kiki/kiki.wasm",
];

/// The newest one that was built or packaged in a checkout around the current folder or this program.
pub fn locate() -> Result<PathBuf, BadInput> {
    let starts = [std::env::current_dir(), std::env::current_exe()];
    let folders = starts.iter().flatten().flat_map(|start| Path::ancestors(start));
    let candidates = folders.flat_map(|folder| PLACES.map(|place| folder.join(place)));
    let built = candidates.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)));
    built.max().map(|(_, path)| path).ok_or_else(|| {
        BadInput(
            "no component found. Pass --component with the kiki.wasm of an installed or packaged \
             plugin, or run `cargo xtask sim …` in a checkout, which builds it."
                .into(),
        )
    })
}
