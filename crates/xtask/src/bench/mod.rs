//! The measured figures.

mod export;

/// Runs every benchmark, and fails if one misses its target.
pub fn run() -> anyhow::Result<()> {
    export::run()
}
