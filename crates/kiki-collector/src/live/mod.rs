//! Reading live Slack: `kiki-slack`'s client, with the waiting and paging that it leaves to us.

mod api;
mod channels;
mod history;
mod ordered;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use kiki_slack::{Client, Error, Page, User};

use crate::{failure::Failure, progress::Progress};
pub use api::Api;
pub use channels::Found;
pub use ordered::Order;

/// How long one call of a whole collection may wait out Slack's rate limit.
pub const LONG_WAIT: Duration = Duration::from_secs(15 * 60);
/// The pauses before a call that got no answer is tried again. Every call here only reads.
const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

pub struct Slack<'a> {
    client: Client<'a>,
    max_wait: Duration,
    progress: &'a dyn Progress,
}

impl<'a> Slack<'a> {
    pub fn new(api: &'a Api, max_wait: Duration, progress: &'a dyn Progress) -> Self {
        Self { client: Client::new(api), max_wait, progress }
    }

    pub fn users(&self) -> Result<Vec<User>, Failure> {
        self.all("listing users", |client, cursor| client.users(cursor))
    }

    fn all<T>(
        &self,
        what: &str,
        fetch: impl Fn(Client, Option<&str>) -> Result<Page<T>, Error>,
    ) -> Result<Vec<T>, Failure> {
        let mut items = Vec::new();
        self.each(what, fetch, |item| {
            items.push(item);
            ControlFlow::Continue(())
        })?;
        Ok(items)
    }

    /// Hands `visit` the items of page after page, until there are no more or it breaks off.
    pub fn each<T>(
        &self,
        what: &str,
        fetch: impl Fn(Client, Option<&str>) -> Result<Page<T>, Error>,
        mut visit: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<(), Failure> {
        self.each_page(what, fetch, |page| page.items.into_iter().try_for_each(&mut visit))
    }

    fn each_page<T>(
        &self,
        what: &str,
        fetch: impl Fn(Client, Option<&str>) -> Result<Page<T>, Error>,
        mut visit: impl FnMut(Page<T>) -> ControlFlow<()>,
    ) -> Result<(), Failure> {
        let (mut cursor, mut followed) = (None::<String>, HashSet::new());
        loop {
            let page = self.call(what, |client| fetch(client, cursor.as_deref()))?;
            let (next, flow) = (page.next.clone(), visit(page));
            let Some(next) = next.filter(|_| flow.is_continue()) else { return Ok(()) };
            if !followed.insert(next.clone()) {
                return Err(Error::NoAnswer("its pages go round in a circle".to_owned()).into());
            }
            cursor = Some(next);
        }
    }

    fn call<T>(&self, what: &str, call: impl Fn(Client) -> Result<T, Error>) -> Result<T, Failure> {
        let (mut waited, mut pauses) = (Duration::ZERO, RETRY_PAUSES.into_iter());
        loop {
            self.progress.doing(what)?;
            let error = match call(self.client) {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            let pause = match error {
                Error::RateLimited { seconds } => {
                    let pause = Duration::from_secs(seconds.max(1).into());
                    waited += pause;
                    (waited <= self.max_wait).then_some(pause)
                }
                Error::NoAnswer(_) | Error::Unreachable(_) => pauses.next(),
                _ => None,
            };
            self.wait(pause.ok_or(error)?, what)?;
        }
    }

    fn wait(&self, pause: Duration, what: &str) -> Result<(), Failure> {
        let end = Instant::now() + pause;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.progress.doing(&format!("{what}: waiting {} s for Slack", left.as_secs() + 1))?;
            std::thread::sleep(left.min(Duration::from_millis(250)));
        }
        Ok(())
    }
}
