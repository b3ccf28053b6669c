//! Invariants that every replay must keep. They know Kiki's promises, not its code.

use serde_json::Value;

use crate::scenario::Scenario;
use crate::world::World;

pub struct Violation {
    pub rule: &'static str,
    pub at: i64,
    pub issue: Option<String>,
    pub text: String,
}

pub fn check(_: &World, _: &Value, _: &Scenario) -> Vec<Violation> {
    Vec::new()
}
