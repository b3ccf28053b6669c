//! How a long reading tells whoever waits for it that it is alive.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{failure::Failure, terminal::printable};

pub trait Progress: Sync {
    fn advance(&self, done: u64, total: u64);

    /// Says what is being done, or waited for. Fails once nobody wants the result.
    fn doing(&self, what: &str) -> Result<(), Failure>;
}

/// A bar on stderr, drawn only if that is a terminal and wiped when dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {bar:30} {percent:>3}% {wide_msg}");
        let style = style.expect("the template is valid");
        let bar = ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar)
    }
}

impl Progress for Bar {
    fn advance(&self, done: u64, total: u64) {
        self.0.set_length(total);
        self.0.set_position(done);
    }

    fn doing(&self, what: &str) -> Result<(), Failure> {
        if !self.0.is_hidden() {
            self.0.set_message(printable(what));
        }
        Ok(())
    }
}
