//! The answer to `GET /status`, to which each feature adds its checks and its fields.

use std::collections::BTreeMap;

use kiki_core::health::Check;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

#[derive(Default)]
pub struct Status {
    /// The caller will show nothing but the checks, so a reporter may spare itself costly work.
    pub wants_only_checks: bool,
    pub checks: Vec<Check>,
    pub fields: BTreeMap<String, Box<RawValue>>,
}

impl Status {
    pub fn check(&mut self, check: Check) {
        self.checks.push(check);
    }

    /// Sets a top-level field of the answer.
    pub fn set(&mut self, field: &'static str, value: &impl Serialize) {
        self.fields.insert(field.into(), to_raw_value(value).expect("the status has string keys"));
    }
}
