//! A bulletin in the form that each service takes. Users' text pings nobody in any of them.

use kiki_wit::webhook::Post;
use serde_json::{Value, json};

use super::bulletin::{Brief, Bulletin, Event, READERS};
use crate::{
    quote, references,
    settings::WebhookFormat,
    text::{markdown, one_line},
};

/// Discord and Telegram count characters, and ntfy bytes. Bytes are safe for all.
const DISCORD_MOST_BYTES: usize = 2000;
/// Past this, Telegram refuses a text and ntfy makes a file of it.
const MOST_BYTES: usize = 4096;
const LONGEST_HEADING: usize = 200;
const MOST_OTHERS: usize = 200;

const DISCORD_NO_PREVIEWS: u32 = 1 << 2;
const DISCORD_NO_SOUND: u32 = 1 << 12;
/// Discord may block a client whose name is not of this form.
const DISCORD_CLIENT: &str =
    concat!("DiscordBot (paperclip-plugin-kiki, ", env!("CARGO_PKG_VERSION"), ")");

/// `hidden` are those of the issues that it refers to which may no longer be named.
pub fn post(format: WebhookFormat, bulletin: &Bulletin, hidden: &[String]) -> Post {
    let plain = |sentence: &str, most| {
        let shown = quote::outside(&references::resolve(sentence, hidden), READERS);
        without_mentions(&one_line(&shown, most))
    };
    let text = || written(bulletin, MOST_BYTES, plain, str::to_owned);
    let is_quiet = bulletin.is_quiet;
    match format {
        WebhookFormat::Json => {
            let mut briefs = bulletin.incidents.iter().map(|it| {
                json!(Brief { id: it.id.clone(), headline: plain(&it.headline, usize::MAX), ..*it })
            });
            let (event, url) = (bulletin.event, &bulletin.url);
            let mut body =
                json!({ "event": event, "text": text(), "incident": briefs.next(), "url": url });
            if briefs.len() > 0 {
                body["others"] = briefs.take(MOST_OTHERS).collect();
            }
            as_json(&body)
        }
        WebhookFormat::Discord => {
            let escaped = |sentence: &str, most| markdown(&plain(sentence, most));
            let mut post = as_json(&json!({
                "content": written(bulletin, DISCORD_MOST_BYTES, escaped, |it| format!("**{it}**")),
                "allowed_mentions": { "parse": [] },
                "flags": DISCORD_NO_PREVIEWS | if is_quiet { DISCORD_NO_SOUND } else { 0 },
            }));
            // Otherwise Discord reports success before it has saved the message.
            post.query.push(("wait".into(), "true".into()));
            post.headers.push(("user-agent".into(), DISCORD_CLIENT.into()));
            post
        }
        // The chat's id is in the address's query. With no `parse_mode`, the text holds no markup.
        WebhookFormat::Telegram => as_json(&json!({
            "text": text(),
            "link_preview_options": { "is_disabled": true },
            "disable_notification": is_quiet,
        })),
        WebhookFormat::Ntfy => {
            let tag = match bulletin.event {
                Event::Resolved | Event::Test => None,
                _ if is_quiet => Some("information_source"),
                _ => Some("warning"),
            };
            let headers = [
                ("content-type", Some("text/plain; charset=utf-8")),
                ("title", Some("Kiki")),
                ("tags", tag),
                ("priority", is_quiet.then_some("low")),
                ("click", bulletin.url.as_deref().filter(|url| url.is_ascii())),
            ];
            let headers =
                headers.into_iter().filter_map(|(name, it)| Some((name.into(), it?.into())));
            Post { query: Vec::new(), headers: headers.collect(), body: text() }
        }
    }
}

fn as_json(body: &Value) -> Post {
    let headers = vec![("content-type".into(), "application/json".into())];
    Post { query: Vec::new(), headers, body: body.to_string() }
}

/// However long the lines are, the heading and the link stay. `shown` also cuts to a length.
fn written(
    bulletin: &Bulletin,
    most_bytes: usize,
    shown: impl Fn(&str, usize) -> String,
    as_heading: impl Fn(&str) -> String,
) -> String {
    let invitation = shown(&bulletin.invitation, LONGEST_HEADING);
    let last = match &bulletin.url {
        Some(url) => format!("{invitation}: {url}"),
        None => format!("{invitation}."),
    };
    let heading = as_heading(&shown(&bulletin.heading, LONGEST_HEADING));
    let lines = bulletin.lines.iter().map(|line| shown(line, usize::MAX));
    let mut body = Vec::from_iter([heading].into_iter().chain(lines)).join("\n");
    let room = most_bytes.saturating_sub(last.len() + 1);
    if body.len() > room {
        body.truncate(body.floor_char_boundary(room.saturating_sub('…'.len_utf8())));
        body.push('…');
    }
    format!("{body}\n{last}")
}

/// Telegram, and chats that take plain JSON, have no switch for mentions. A space of no width ends
/// `@name` and `<!here>`. The characters that reorder text are dropped.
fn without_mentions(text: &str) -> String {
    let (mut safe, mut before) = (String::with_capacity(text.len()), ' ');
    for character in text.chars().filter(|it| !kiki_slack::text::reorders(*it)) {
        if (before, character) == ('<', '!') {
            safe.push('\u{200b}');
        }
        safe.push(character);
        if character == '@' && !before.is_ascii_alphanumeric() {
            safe.push('\u{200b}');
        }
        before = character;
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    const URL: &str = "https://paperclip.example.com/ACM/kiki?incident=outage";

    fn sent(format: WebhookFormat, words: &str) -> String {
        let bulletin = Bulletin {
            event: Event::Opened,
            heading: words.into(),
            lines: vec![words.into(); 12],
            invitation: words.into(),
            url: Some(URL.into()),
            incidents: Vec::new(),
            is_quiet: false,
        };
        let body = post(format, &bulletin, &[]).body;
        let json: Value = serde_json::from_str(&body).unwrap_or_default();
        json["text"].as_str().or(json["content"].as_str()).unwrap_or(&body).into()
    }

    #[test]
    fn a_long_notice_fits_its_service_and_keeps_its_link() {
        for words in ["word ", "長い", "🙂", "*_@"].map(|it| it.repeat(900)) {
            for (format, most) in [
                (WebhookFormat::Discord, 2000),
                (WebhookFormat::Telegram, 4096),
                (WebhookFormat::Ntfy, 4096),
            ] {
                let text = sent(format, &words);
                assert!(text.len() <= most && text.ends_with(URL), "{format:?}: {}", text.len());
            }
        }
    }

    #[test]
    fn users_text_is_neither_a_mention_nor_markup() {
        let words = "@here <@12> <!channel> [a](b) ada@example.com";
        let plain = sent(WebhookFormat::Telegram, words);
        assert!(plain.starts_with("@\u{200b}here <@\u{200b}12> <\u{200b}!channel> [a](b) ada@exa"));
        assert!(sent(WebhookFormat::Discord, words).contains(r"\[a\](b)"));
    }
}
