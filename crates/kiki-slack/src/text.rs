//! Slack's message markup. Pass every piece of text that Kiki did not write through [`escape`],
//! [`line`], [`code`] or [`link`]: it then pings nobody and disguises no link.

/// `chat.update` fails past 4,000 characters. Counting bytes is safe however Slack counts them.
pub const MAX_BYTES: usize = 4000;

/// Disarms mentions and links, and drops the characters that hide or reorder text.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '\n' | '\t' => escaped.push(c),
            c if c.is_control() || reorders(c) => {}
            c => escaped.push(c),
        }
    }
    escaped
}

/// Whether it changes the direction in which the text after it is shown.
pub fn reorders(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// [`escape`], on one line.
pub fn line(text: &str) -> String {
    escape(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// [`line`], as inline code that the text cannot close.
pub fn code(text: &str) -> String {
    format!("`{}`", line(text).replace('`', "'"))
}

pub fn link(url: &str, label: &str) -> String {
    format!("<{}|{}>", escape(url).replace('|', "%7C").replace(' ', "%20"), line(label))
}

/// Cuts markup to `max_bytes`, with an ellipsis, and never inside an entity or a link.
pub fn fit(markup: &str, max_bytes: usize) -> String {
    if markup.len() <= max_bytes {
        return markup.to_owned();
    }
    let mut kept = &markup[..markup.floor_char_boundary(max_bytes.saturating_sub('…'.len_utf8()))];
    for (open, close) in [('<', '>'), ('&', ';')] {
        if let Some(start) = kept.rfind(open).filter(|start| !kept[*start..].contains(close)) {
            kept = &kept[..start];
        }
    }
    format!("{kept}…")
}

/// A message's `text` as its writer typed it. A link that has words of its own keeps its address too.
pub fn as_typed(markup: &str) -> String {
    let mut text = String::with_capacity(markup.len());
    let mut rest = markup;
    while let Some((before, after)) = rest.split_once('<') {
        let Some((inside, after)) = after.split_once('>') else { break };
        text.push_str(before);
        let (target, label) = inside.split_once('|').unwrap_or((inside, ""));
        // Slack itself puts a scheme before `example.com`.
        let is_automatic = ["", "http://", "mailto:", "tel:"]
            .iter()
            .any(|it| target.strip_prefix(it) == Some(label));
        match target.split_at_checked(1) {
            _ if label.is_empty() => text.push_str(target),
            Some((sigil @ ("#" | "@"), _)) => text.extend([sigil, label]),
            Some(("!", _)) => text.push_str(label),
            _ if is_automatic => text.push_str(label),
            _ => text.extend([label, " (", target, ")"]),
        }
        rest = after;
    }
    text.push_str(rest);
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}
