//! Failures of the host's calls, and the one gate that every import passes.

use super::World;
use crate::bindings::types::HostError;
use crate::journal::Fact;
use crate::scenario::{Call, Fail, How};
use crate::time::Span;

pub const MOST_CALLS_PER_HOOK: u64 = 100_000;

/// The outer error ends the hook; the inner one is the component's to handle.
pub type Answer<T> = wasmtime::Result<Result<T, HostError>>;

#[derive(Debug, thiserror::Error)]
#[error("the worker died")]
pub struct Crash;

#[derive(Default)]
pub struct Faults {
    armed: Vec<Armed>,
    /// Set while the simulator itself asks for the status.
    pub suspended: bool,
}

struct Armed {
    fail: Fail,
    until: i64,
    left: u32,
}

impl World {
    pub fn arm_fault(&mut self, fail: &Fail) {
        let mut text = format!("{} will be {}", fail.call, fail.how.unwrap_or(How::Refused));
        text = text.replace("be crash", "crash");
        text.extend(fail.only.as_ref().map(|only| format!(" on {only}")));
        text.extend(fail.count.map(|count| format!(" {count}×")));
        text.extend(fail.lasting.map(|lasting| format!(" for {lasting}")));
        text.extend((fail.skip > 0).then(|| format!(" after {} good", fail.skip)));
        self.note("fault", None, text);
        self.faults.armed.push(Armed {
            fail: fail.clone(),
            until: fail.lasting.map_or(i64::MAX, |Span(lasting)| self.clock.elapsed + lasting),
            left: fail.count.unwrap_or(if fail.lasting.is_some() { u32::MAX } else { 1 }),
        });
    }

    pub fn heal(&mut self) {
        self.faults.armed.clear();
    }

    pub fn count_call(&mut self) -> wasmtime::Result<()> {
        self.calls += 1;
        if self.calls > MOST_CALLS_PER_HOOK {
            wasmtime::bail!("more than the limit of {MOST_CALLS_PER_HOOK} host calls in one hook");
        }
        Ok(())
    }

    /// Counts the call, and gives the fault that strikes it, if any.
    pub fn strike(&mut self, call: Call, subject: &str) -> wasmtime::Result<Option<Fail>> {
        self.count_call()?;
        if call.is_write() {
            self.writes += 1;
            self.clock.spend_on_write();
        }
        if self.faults.suspended {
            return Ok(None);
        }
        self.faults.armed.retain(|armed| armed.left > 0 && self.clock.elapsed < armed.until);
        let mut struck = None;
        for Armed { fail, left, .. } in &mut self.faults.armed {
            let same_call = fail.call == call || (fail.call == Call::SlackAny && call.is_slack());
            if !same_call || fail.only.as_ref().is_some_and(|only| only != subject) {
                continue;
            }
            if fail.skip > 0 {
                fail.skip -= 1;
            } else if struck.is_none() {
                *left -= 1;
                struck = Some(fail.clone());
            }
        }
        if let Some(fail) = &struck {
            let struck = format!("{call} {subject}");
            let text = format!("{}: {}", struck.trim_end(), fail.how.unwrap_or(How::Refused));
            self.record("fault", None, text, Fact::FaultStruck { call });
        }
        Ok(struck)
    }

    /// Serves one import, unless or until a fault gets in the way.
    pub fn serve<T>(
        &mut self,
        call: Call,
        subject: &str,
        apply: impl FnOnce(&mut World) -> Result<T, HostError>,
    ) -> Answer<T> {
        let fault = self.strike(call, subject)?;
        self.serve_despite(call, fault, apply)
    }

    pub fn serve_despite<T>(
        &mut self,
        call: Call,
        fault: Option<Fail>,
        apply: impl FnOnce(&mut World) -> Result<T, HostError>,
    ) -> Answer<T> {
        let Some(Fail { how, error, .. }) = fault else { return Ok(apply(self)) };
        let how = how.unwrap_or(How::Refused);
        if matches!(how, How::Lost | How::Crash) {
            // Whatever the host answered is lost.
            drop(apply(self));
        }
        let or = |default: &str| error.unwrap_or_else(|| default.into());
        Ok(Err(match how {
            How::Crash => return Err(Crash.into()),
            How::Refused => HostError::Refused(or("the host said no")),
            How::Unavailable | How::RateLimited => HostError::Unavailable(or("connection refused")),
            How::Lost | How::Dropped if call.is_write() || call.is_slack() => {
                HostError::OutcomeUnknown(or("timed out"))
            }
            How::Lost | How::Dropped => HostError::Unavailable(or("timed out")),
        }))
    }
}
