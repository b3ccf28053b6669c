//! Fails in each way that a host must survive. A request's route picks the way.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};

use kiki_wit::hooks::{Job, Reaction, Request, Response};
use kiki_wit::{context, state};

static HOOKS_RUN: AtomicU32 = AtomicU32::new(0);

pub struct Faulty;

#[cfg(target_arch = "wasm32")]
kiki_wit::export!(Faulty);

impl kiki_wit::Guest for Faulty {
    fn on_heartbeat() -> Result<(), String> {
        Err("The sweep failed on purpose.".into())
    }

    fn on_reaction(_: Reaction) -> Result<(), String> {
        Ok(())
    }

    fn on_schedule(_: Job, _: bool) -> Result<(), String> {
        Ok(())
    }

    fn on_request(request: Request) -> Response {
        let body = match request.route.as_str() {
            "panic" => panic!("the guest gave up"),
            "loop" => loop {
                black_box(());
            },
            "loop-on-imports" => loop {
                context::now();
            },
            "open-file" => format!("{:?}", std::fs::read("plugin.toml")),
            "read-state" => format!("{:?}", state::read("key")),
            _ => (HOOKS_RUN.fetch_add(1, Ordering::Relaxed) + 1).to_string(),
        };
        Response { status: 200, body }
    }
}
