//! A small workspace behind Slack's Web API, in pages of two.

use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

use super::archive::DAY;
use super::server::{Reply, Request, Server, reply};
use super::{Outcome, RULE, run, said, with};

pub const TOKEN: &str = "xoxb-1234-secret";

pub struct Slack(pub Server);

impl Slack {
    /// The default channels hold 8 messages of the last 90 days: 6 human and 2 bot.
    pub fn start() -> Self {
        Self::failing(|_| None)
    }

    /// `fault` may answer in Slack's place.
    pub fn failing(mut fault: impl FnMut(&Request) -> Option<Reply> + Send + 'static) -> Self {
        let now = UNIX_EPOCH.elapsed().unwrap().as_secs();
        Self(Server::start(move |request| fault(request).unwrap_or_else(|| answer(request, now))))
    }

    pub fn read(&self, args: &[&str]) -> Outcome {
        self.read_with(args, &[])
    }

    pub fn read_with(&self, args: &[&str], env: &[(&str, &str)]) -> Outcome {
        let url = format!("{}/api/", self.0.url);
        let env = [&[("SLACK_API_URL", url.as_str()), ("SLACK_BOT_TOKEN", TOKEN)], env].concat();
        let outcome = run(&[&["slack", "--json"], args].concat(), &env);
        outcome.assert_hides(TOKEN);
        outcome
    }
}

pub fn refusal(code: &str) -> Reply {
    reply(200, json!({ "ok": false, "error": code, "needed": "a:scope" }))
}

/// Each channel's threads, newest first, each with its parent first.
fn threads(channel: &str, now: u64) -> Vec<Vec<Value>> {
    let ago = |days: u64| now - days * DAY;
    match channel {
        "C0GENERAL" => vec![
            vec![said("U1", ago(1), "Morning")],
            vec![
                said("UB", ago(3), "Disk full"),
                said("U1", ago(3) + 9, "On it"),
                said("U2", ago(2), RULE),
            ],
            vec![with(said("U3", ago(20), "Build passed"), json!({ "bot_id": "B1" }))],
            vec![said("U2", ago(95), "An old question"), said("U1", ago(80), "A late answer")],
            vec![said("U2", ago(200), "Long ago")],
        ],
        "C0RANDOM0" => vec![vec![said("U1", ago(1), "Lunch?")], vec![said("U2", ago(2), "Cake")]],
        _ => vec![vec![said("U1", ago(1), "Hush")]],
    }
}

fn answer(request: &Request, now: u64) -> Reply {
    let channel = |id, name| json!({ "id": id, "name": name, "is_member": id != "C0OUTSIDE" });
    let private = |id, name| with(channel(id, name), json!({ "is_private": true }));
    let mut threads = threads(&request.field("channel"), now);
    for thread in threads.iter_mut().filter(|thread| thread.len() > 1) {
        let (parent, latest) = (thread[0]["ts"].clone(), thread[thread.len() - 1]["ts"].clone());
        thread.iter_mut().for_each(|message| message["thread_ts"] = parent.clone());
        thread[0]["reply_count"] = (thread.len() - 1).into();
        thread[0]["latest_reply"] = latest;
    }
    let (key, items) = match (request.path.as_str(), request.field("channel").as_str()) {
        _ if !request.authorization.starts_with("Bearer xox") => return refusal("not_authed"),
        ("/api/users.list", _) => ("members", vec![json!({ "id": "UB", "is_bot": true })]),
        ("/api/conversations.list", _) => {
            let mut all = vec![
                channel("C0RANDOM0", "random"),
                channel("C0OUTSIDE", "outside"),
                channel("C0GENERAL", "general"),
            ];
            let wanted = request.field("types").contains("private_channel");
            all.extend(wanted.then(|| private("G0BOARD00", "board")));
            ("channels", all)
        }
        ("/api/conversations.info", id) => {
            let channel = match id {
                "C0ARCHIVE" => channel("C0ARCHIVE", "archived"),
                "G0TRIO000" => private("G0TRIO000", "mpdm-ana--bob--cy-1"),
                _ => return refusal("channel_not_found"),
            };
            return reply(200, json!({ "ok": true, "channel": channel }));
        }
        (_, "C0OUTSIDE") => return refusal("not_in_channel"),
        ("/api/conversations.history", _) => {
            let oldest: f64 = request.field("oldest").parse().unwrap();
            let time = |message: &Value| message["ts"].as_str().unwrap().parse::<f64>().unwrap();
            let parents = threads.into_iter().map(|mut thread| thread.remove(0));
            ("messages", parents.filter(|message| time(message) > oldest).collect())
        }
        ("/api/conversations.replies", _) => {
            let thread = threads.into_iter().find(|thread| thread[0]["ts"] == request.field("ts"));
            ("messages", thread.unwrap())
        }
        _ => return refusal("unknown_method"),
    };
    let start = request.field("cursor").parse().unwrap_or(0);
    let end = items.len().min(start + 2);
    let next = if end < items.len() { end.to_string() } else { String::new() };
    reply(
        200,
        json!({ "ok": true, key: items[start..end], "response_metadata": { "next_cursor": next } }),
    )
}
