//! What the prompt of an invoked agent must be like to reach its model whole.

/// Paperclip silently cuts a prompt at this many UTF-16 units.
pub const PROMPT_LIMIT: usize = 12_000;

/// The length of a text as [`PROMPT_LIMIT`] counts it.
pub fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The shell command by which an agent posts `json` to one of Kiki's routes.
///
/// Paperclip redacts whatever follows `Bearer` and a space, even a variable's name and its closing
/// quote, so that word is in a variable. Paperclip's address may end in `/` or `/api`.
pub fn post_command(route: &str, json: &str) -> String {
    format!(
        r#"scheme=Bearer; base="${{PAPERCLIP_API_URL%/}}"
curl -sS -X POST "${{base%/api}}/api/plugins/kiki/api{route}" \
  -H "Authorization: $scheme $PAPERCLIP_API_KEY" -H "X-Paperclip-Run-Id: $PAPERCLIP_RUN_ID" \
  -H "Content-Type: application/json" --data-binary @- <<'JSON'
{json}
JSON"#
    )
}
