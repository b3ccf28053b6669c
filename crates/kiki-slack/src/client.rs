//! The Web API methods that Kiki uses.

use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    Channel, Error, Identity, Message, Metadata, Reaction, Ts, User, lenient::nullable, text,
};

/// Slack advises pages of at most 200.
const PAGE_SIZE: &str = "200";
/// The wait when a 429 names none: Slack's limits are per minute.
const DEFAULT_RETRY_AFTER: u32 = 60;

/// Whatever Slack answered, `ok: false` and 429 included.
#[derive(Debug, Clone)]
pub struct Reply {
    pub status: u16,
    pub retry_after_seconds: Option<u32>,
    pub body: String,
}

pub trait Transport {
    /// One form-encoded POST with the token, never retried. Fails with [`Error::NoToken`] or
    /// [`Error::Unreachable`] if nothing was sent, and with [`Error::NoAnswer`] if it may have been.
    fn send(&self, method: &str, arguments: &[(&str, &str)]) -> Result<Reply, Error>;

    /// Hears how each call ended, once its reply has been read.
    fn observe(&self, _method: &str, _failure: Option<&Error>) {}
}

#[derive(Debug, Clone, PartialEq)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The next page's cursor. Only its absence is the end: a short or empty page is not.
    /// Cursors expire, so a checkpoint should keep a [`Ts`].
    pub next: Option<String>,
}

/// The messages strictly between two times.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Window {
    pub oldest: Option<Ts>,
    pub latest: Option<Ts>,
}

impl Window {
    pub fn contains(&self, ts: Ts) -> bool {
        self.oldest.is_none_or(|oldest| oldest < ts) && self.latest.is_none_or(|latest| ts < latest)
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Post<'a> {
    pub channel: &'a str,
    /// Markup (see [`text`]), cut to [`text::MAX_BYTES`] so that it can be edited later.
    pub text: &'a str,
    pub thread: Option<Ts>,
    pub metadata: Option<&'a Metadata>,
}

#[derive(Clone, Copy)]
pub struct Client<'a> {
    transport: &'a dyn Transport,
}

impl<'a> Client<'a> {
    pub fn new(transport: &'a dyn Transport) -> Self {
        Self { transport }
    }

    /// `auth.test`
    pub fn identity(&self) -> Result<Identity, Error> {
        self.call("auth.test", &[], parse)
    }

    /// `conversations.list`: unarchived public channels, joined or not, and with `private` the
    /// private ones that the bot is in, which takes the scope `groups:read`.
    pub fn channels(&self, private: bool, cursor: Option<&str>) -> Result<Page<Channel>, Error> {
        let types = if private { "public_channel,private_channel" } else { "public_channel" };
        // This method's limit is 20 calls a minute, so ask for the largest page that it allows.
        let mut arguments = vec![("types", types), ("exclude_archived", "true"), ("limit", "999")];
        arguments.extend(cursor.map(|cursor| ("cursor", cursor)));
        let body: Body = self.call("conversations.list", &arguments, parse)?;
        Ok(Page { next: body.cursor(), items: body.channels })
    }

    /// `conversations.info`
    pub fn channel(&self, id: &str) -> Result<Channel, Error> {
        #[derive(Deserialize)]
        struct Info {
            channel: Channel,
        }
        self.call("conversations.info", &[("channel", id)], parse).map(|info: Info| info.channel)
    }

    /// `conversations.history`, without thread replies. Its pages may run from either end of the
    /// window, and Slack has documented old to new for a window with no `latest`.
    pub fn history(
        &self,
        channel: &str,
        window: Window,
        cursor: Option<&str>,
    ) -> Result<Page<Message>, Error> {
        self.messages("conversations.history", &[("channel", channel)], window, cursor)
    }

    /// `conversations.replies`: oldest first, without the parent.
    pub fn replies(
        &self,
        channel: &str,
        parent: Ts,
        window: Window,
        cursor: Option<&str>,
    ) -> Result<Page<Message>, Error> {
        let thread = [("channel", channel), ("ts", &parent.to_string())];
        let mut page = self.messages("conversations.replies", &thread, window, cursor)?;
        page.items.retain(|message| message.ts != parent);
        Ok(page)
    }

    /// `users.info`
    pub fn user(&self, id: &str) -> Result<User, Error> {
        self.call("users.info", &[("user", id)], |body| required(parse::<Body>(body)?.user))
    }

    /// `users.list`, which leaves out people from other organisations.
    pub fn users(&self, cursor: Option<&str>) -> Result<Page<User>, Error> {
        let mut arguments = vec![("limit", "999")];
        arguments.extend(cursor.map(|cursor| ("cursor", cursor)));
        let body: Body = self.call("users.list", &arguments, parse)?;
        Ok(Page { next: body.cursor(), items: body.members })
    }

    /// `chat.postMessage`, with no link previews. Calling twice posts twice.
    pub fn post(&self, post: Post) -> Result<Ts, Error> {
        let text = text::fit(post.text, text::MAX_BYTES);
        let thread = post.thread.map(|ts| ts.to_string());
        let metadata = post.metadata.map(|metadata| serde_json::json!(metadata).to_string());
        let mut arguments = vec![("channel", post.channel), ("text", &text), ("parse", "none")];
        arguments.extend([("unfurl_links", "false"), ("unfurl_media", "false")]);
        arguments.extend(thread.as_deref().map(|thread| ("thread_ts", thread)));
        arguments.extend(metadata.as_deref().map(|metadata| ("metadata", metadata)));
        self.call("chat.postMessage", &arguments, |body| required(parse::<Body>(body)?.ts))
    }

    /// `chat.update`. The message keeps its metadata.
    pub fn update(&self, channel: &str, ts: Ts, text: &str) -> Result<(), Error> {
        let (ts, text) = (ts.to_string(), text::fit(text, text::MAX_BYTES));
        let arguments = [("channel", channel), ("ts", &ts), ("text", &text), ("parse", "none")];
        self.call("chat.update", &arguments, |_| Ok(()))
    }

    /// `reactions.get`, in full. Check [`Reaction::is_complete`] all the same.
    pub fn reactions(&self, channel: &str, ts: Ts) -> Result<Vec<Reaction>, Error> {
        let arguments = [("channel", channel), ("timestamp", &ts.to_string()), ("full", "true")];
        self.call("reactions.get", &arguments, |body| {
            Ok(required(parse::<Body>(body)?.message)?.reactions)
        })
    }

    fn messages(
        &self,
        method: &str,
        source: &[(&str, &str)],
        window: Window,
        cursor: Option<&str>,
    ) -> Result<Page<Message>, Error> {
        let [oldest, latest] = [window.oldest, window.latest].map(|ts| ts.map(|ts| ts.to_string()));
        let mut arguments =
            [source, &[("limit", PAGE_SIZE), ("include_all_metadata", "true")]].concat();
        arguments.extend(oldest.as_deref().map(|oldest| ("oldest", oldest)));
        arguments.extend(latest.as_deref().map(|latest| ("latest", latest)));
        arguments.extend(cursor.map(|cursor| ("cursor", cursor)));
        let mut body: Body = self.call(method, &arguments, parse)?;
        // Slack repeats a thread's parent whatever the window, and emulators may ignore it.
        body.messages.retain(|message| window.contains(message.ts));
        Ok(Page { next: body.cursor(), items: body.messages })
    }

    fn call<T>(
        &self,
        method: &str,
        arguments: &[(&str, &str)],
        read: impl FnOnce(&str) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let body = self.transport.send(method, arguments).and_then(accepted);
        let result = body.and_then(|body| read(&body));
        self.transport.observe(method, result.as_ref().err());
        result
    }
}

/// The body of a reply that says `ok: true`.
fn accepted(reply: Reply) -> Result<String, Error> {
    #[derive(Deserialize)]
    struct Verdict {
        ok: bool,
        #[serde(default, deserialize_with = "nullable")]
        error: String,
        #[serde(default, deserialize_with = "nullable")]
        needed: String,
    }
    let seconds = reply.retry_after_seconds.unwrap_or(DEFAULT_RETRY_AFTER);
    match (reply.status, parse::<Verdict>(&reply.body)) {
        (429, _) => Err(Error::RateLimited { seconds }),
        (200..300, Ok(Verdict { ok: true, .. })) => Ok(reply.body),
        (..500, Ok(Verdict { ok: false, error, needed })) => {
            Err(Error::from_code(&error, &needed, seconds))
        }
        (200..300, Err(unreadable)) => Err(unreadable),
        (status @ 300..500, _) => Err(Error::Unreachable(format!("HTTP {status}"))),
        (status, _) => Err(Error::NoAnswer(format!("HTTP {status}"))),
    }
}

/// What the methods return. One type for them all keeps the component small.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Body {
    ts: Option<Ts>,
    user: Option<User>,
    message: Option<Reacted>,
    #[serde(deserialize_with = "nullable")]
    channels: Vec<Channel>,
    #[serde(deserialize_with = "nullable")]
    messages: Vec<Message>,
    #[serde(deserialize_with = "nullable")]
    members: Vec<User>,
    response_metadata: Option<Paging>,
}

#[derive(Deserialize)]
struct Reacted {
    #[serde(default, deserialize_with = "nullable")]
    reactions: Vec<Reaction>,
}

#[derive(Deserialize)]
struct Paging {
    next_cursor: Option<String>,
}

impl Body {
    fn cursor(&self) -> Option<String> {
        self.response_metadata.as_ref()?.next_cursor.clone().filter(|cursor| !cursor.is_empty())
    }
}

fn parse<T: DeserializeOwned>(body: &str) -> Result<T, Error> {
    serde_json::from_str(body).map_err(|_| not_slack())
}

fn required<T>(field: Option<T>) -> Result<T, Error> {
    field.ok_or_else(not_slack)
}

fn not_slack() -> Error {
    Error::NoAnswer("the reply is not what the Web API returns".to_owned())
}
