//! One call of one export, within limits on fuel and memory.

use serde::Serialize;
use wasmtime::component::ResourceTable;
use wasmtime::{ResourceLimiter, Store, Trap};
use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use super::Component;
use crate::bindings::Kiki;
use crate::bindings::hooks::{Job, Reaction, Request, Response};
use crate::world::{Crash, World};

pub const DEFAULT_FUEL: u64 = 10_000_000_000;
pub const MOST_MEMORY: usize = 256 << 20;

const MOST_STDERR: usize = 64 << 10;

pub enum Hook {
    Heartbeat,
    Schedule { job: Job, manual: bool },
    Reaction(Reaction),
    Request(Request),
}

pub enum Ending {
    Done,
    Answered(Response),
    /// The hook returned its own error.
    Failed(String),
    /// A `crash` fault ended it.
    Crashed,
    /// It panicked or went over a limit.
    Trapped(String),
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub fuel: u64,
    pub memory: usize,
    pub calls: u64,
    pub state_bytes: usize,
}

impl Hook {
    pub fn name(&self) -> &'static str {
        match self {
            Hook::Heartbeat => "heartbeat",
            Hook::Schedule { job: Job::Proposals, .. } => "proposals",
            Hook::Schedule { job: Job::Maintenance, .. } => "maintenance",
            Hook::Schedule { job: Job::Signals, .. } => "signals",
            Hook::Schedule { job: Job::Guidance, .. } => "guidance",
            Hook::Schedule { job: Job::Webhook, .. } => "webhook",
            Hook::Reaction(_) => "reaction",
            Hook::Request(_) => "request",
        }
    }

    fn call(&self, kiki: &Kiki, store: &mut Store<Sandbox>) -> wasmtime::Result<Ending> {
        let result = match self {
            Hook::Heartbeat => kiki.call_on_heartbeat(store)?,
            Hook::Schedule { job, manual } => kiki.call_on_schedule(store, *job, *manual)?,
            Hook::Reaction(reaction) => kiki.call_on_reaction(store, reaction)?,
            Hook::Request(request) => {
                return kiki.call_on_request(store, request).map(Ending::Answered);
            }
        };
        Ok(result.map_or_else(Ending::Failed, |()| Ending::Done))
    }
}

impl Component {
    pub fn run(&self, world: &mut World, hook: &Hook) -> (Ending, Usage) {
        world.hook += 1;
        world.hook_name = hook.name();
        (world.calls, world.state_bytes) = (0, 0);
        let sandbox = Sandbox {
            world: std::mem::take(world),
            wasi: None,
            table: ResourceTable::new(),
            stderr: MemoryOutputPipe::new(MOST_STDERR),
            memory: 0,
        };
        let mut store = Store::new(self.ready.engine(), sandbox);
        store.limiter(|sandbox| sandbox);
        let result = store
            .set_fuel(self.fuel)
            .and_then(|()| self.ready.instantiate(&mut store))
            .and_then(|kiki| hook.call(&kiki, &mut store))
            .and_then(|ending| store.data_mut().world.release_held().map(|()| ending));
        let fuel = self.fuel - store.get_fuel().unwrap_or(0);
        let sandbox = store.into_data();
        let ending = result.unwrap_or_else(|error| sandbox.explain(&error));
        *world = sandbox.world;
        world.forget_held();
        let (calls, state_bytes) = (world.calls, world.state_bytes);
        (ending, Usage { fuel, memory: sandbox.memory, calls, state_bytes })
    }
}

/// What an instance can reach. WASI gives it no file, socket or variable.
pub struct Sandbox {
    world: World,
    /// Made on first use, which is usually a panic's message.
    wasi: Option<WasiCtx>,
    table: ResourceTable,
    stderr: MemoryOutputPipe,
    memory: usize,
}

impl Sandbox {
    pub(super) fn world(&mut self) -> &mut World {
        &mut self.world
    }

    fn explain(&self, error: &wasmtime::Error) -> Ending {
        if error.is::<Crash>() {
            return Ending::Crashed;
        }
        let printed = String::from_utf8_lossy(&self.stderr.contents()).trim().to_string();
        Ending::Trapped(match error.downcast_ref() {
            Some(Trap::OutOfFuel) => "out of fuel, as in an endless loop".into(),
            _ if printed.is_empty() => error.root_cause().to_string(),
            _ => printed,
        })
    }
}

impl WasiView for Sandbox {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        let build =
            || WasiCtx::builder().stderr(self.stderr.clone()).insecure_random_seed(0).build();
        WasiCtxView { ctx: self.wasi.get_or_insert_with(build), table: &mut self.table }
    }
}

impl ResourceLimiter for Sandbox {
    fn memory_growing(&mut self, _: usize, to: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        if to > MOST_MEMORY {
            wasmtime::bail!("more than the limit of {} MB of memory", MOST_MEMORY >> 20);
        }
        self.memory = self.memory.max(to);
        Ok(true)
    }

    fn table_growing(&mut self, _: usize, to: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(to <= MOST_MEMORY / size_of::<usize>())
    }
}
