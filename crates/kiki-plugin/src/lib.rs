//! The component. Each hook loads, asks `kiki-core` to decide, saves, and only then acts.

mod alerts;
mod checklist;
mod documents;
mod errand;
mod exchange;
mod failure;
mod guidance;
mod overview;
mod proposals;
mod reach;
mod recovery;
mod routes;
mod sentences;
mod session;
mod settings;
mod slack;
mod status;
mod store;

use kiki_wit::hooks::{Job, Reaction, Request, Response};

use failure::Failure;
use session::Session;

pub struct Kiki;

#[cfg(target_arch = "wasm32")]
kiki_wit::export!(Kiki);

impl kiki_wit::Guest for Kiki {
    fn on_heartbeat() -> Result<(), String> {
        hook(|session| recovery::heartbeat(session, alerts::tell))
    }

    fn on_reaction(reaction: Reaction) -> Result<(), String> {
        hook(|session| {
            proposals::on_reaction(session, &reaction).and(alerts::on_reaction(session, &reaction))
        })
    }

    fn on_schedule(job: Job, manual: bool) -> Result<(), String> {
        hook(|session| match job {
            Job::Proposals => proposals::job(session, manual).and(alerts::poll(session)),

            Job::Maintenance => proposals::maintenance(session, manual),

            Job::Signals => guidance::job(session, manual),

            Job::Guidance => guidance::on_new_agent(session),

            Job::Webhook => alerts::webhook::collect(session),
        })
    }

    fn on_request(request: Request) -> Response {
        routes::answer(&request).unwrap_or_else(Failure::into_response)
    }
}

fn hook(run: impl FnOnce(&Session) -> Result<(), Failure>) -> Result<(), String> {
    Session::open().and_then(|session| run(&session)).map_err(|failure| failure.told())
}
