//! A receiver that takes every post, unless a fault strikes. A batch is sent as it starts.

use serde_json::Value;

use crate::bindings::types::HostError;
use crate::bindings::webhook::{Host, Post, Progress, Reply};
use crate::journal::{Fact, KIKI};
use crate::scenario::{Call, Fail, How};
use crate::time::{MINUTE, SECOND, Span};
use crate::world::{Answer, World};

impl Host for World {
    fn fingerprint(&mut self, _fresh: bool) -> Answer<String> {
        self.count_call()?;
        let no_address = || HostError::Refused("alerts.webhookUrl is not set".into());
        Ok(self.settings.webhook_address.clone().ok_or_else(no_address))
    }

    fn send(&mut self, post: Post) -> Answer<Reply> {
        let fault = self.strike(Call::WebhookPost, "")?;
        Ok(match &fault {
            Some(Fail { how: Some(How::RateLimited), retry_after, .. }) => {
                let seconds = u32::try_from(retry_after.unwrap_or(Span(MINUTE)).0 / SECOND).ok();
                Ok(Reply { retry_after_seconds: seconds, ..reply(429) })
            }
            Some(Fail { how: None | Some(How::Refused), error, .. }) => {
                Ok(reply(error.as_ref().and_then(|status| status.parse().ok()).unwrap_or(500)))
            }
            _ => self.serve_despite(Call::WebhookPost, fault, |world| Ok(world.receive(post)))?,
        })
    }

    fn start(&mut self, batch: i64, posts: Vec<Post>) -> wasmtime::Result<()> {
        let mut outcomes = Vec::new();
        for post in posts {
            outcomes.push(self.send(post)?);
            if !matches!(outcomes.last(), Some(Ok(Reply { status: 200, .. }))) {
                break;
            }
        }
        self.webhook_batch = Some((batch, Progress::Ended(outcomes)));
        Ok(())
    }

    fn progress_of(&mut self, batch: i64) -> wasmtime::Result<Progress> {
        self.count_call()?;
        let known = self.webhook_batch.clone().filter(|(number, _)| *number == batch);
        Ok(known.map_or(Progress::Forgotten, |(_, progress)| progress))
    }
}

impl World {
    fn receive(&mut self, post: Post) -> Reply {
        let json: Value = serde_json::from_str(&post.body).unwrap_or_default();
        let words = json["text"].as_str().or(json["content"].as_str()).unwrap_or(&post.body);
        let text = match json["event"].as_str() {
            Some(event) => format!("{event}: {words}"),
            None => words.to_owned(),
        };
        self.record(KIKI, None, format!("tells the webhook, {text}"), Fact::Notified { text });
        reply(200)
    }
}

fn reply(status: u16) -> Reply {
    Reply { status, retry_after_seconds: None, body: String::new() }
}
