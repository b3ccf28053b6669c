//! What a failure can be when Paperclip recorded only its category, as its default engine does.

use super::kinds::Kind;

/// The category in "ACP agent reported a terminal limit failure.", and the text that follows it.
pub fn split(words: &str) -> Option<(&str, &str)> {
    let (category, rest) = words.split_once("reported a terminal ")?.1.split_once(' ')?;
    Some((category, rest.strip_prefix("failure")?.trim_start_matches(['.', ':']).trim()))
}

/// Every kind that the category can stand for, likeliest first, and the advice for them.
/// The rows that name an adapter come from running its program against each answer of a provider.
pub fn meanings(adapter: &str, category: &str) -> (&'static [Kind], &'static str) {
    match (adapter, category) {
        (_, "limit") => (
            &[Kind::Limit],
            "Paperclip did not record which limit it was. A rate limit lifts within minutes. For \
             a usage limit, wait for its reset or raise the plan. If there is no credit, add some \
             with the model's provider.",
        ),
        ("claude_local", "request") => (
            &[Kind::Context, Kind::SetUp],
            "Paperclip did not record why the request was refused. If the conversation is too \
             long, restart the issue in a fresh session. If the model does not exist, correct it \
             in the agent's configuration.",
        ),
        ("codex_local", "service") => (
            &[Kind::Provider, Kind::Login, Kind::Context, Kind::SetUp],
            "Codex reports four faults with these words. If the provider is down, wait. If the \
             API key was refused, replace it or log in again. If the conversation is too long, \
             restart the issue in a fresh session. If the model does not exist, correct it in the \
             agent's configuration.",
        ),
        (_, "access") => (&[Kind::Login], Kind::Login.advice()),
        (_, "service" | "connection") => (&[Kind::Provider], Kind::Provider.advice()),
        _ => (&[], Kind::Unknown.advice()),
    }
}
