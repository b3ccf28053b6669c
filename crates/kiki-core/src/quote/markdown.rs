//! What a reader sees of a comment's Markdown.

/// With its label in place of each link, so that `[@Ada](agent://…)` is `@Ada`.
pub fn readable(markdown: &str) -> String {
    let mut out = String::with_capacity(markdown.len());
    let mut rest = markdown;
    while let Some((before, after)) = rest.split_once("](") {
        let end = after.find(|c: char| c == ')' || c.is_whitespace());
        let tail = end.and_then(|end| after[end..].strip_prefix(')'));
        match before.rsplit_once('[').zip(tail) {
            Some(((text, label), tail)) => {
                out.extend([text, label]);
                rest = tail;
            }
            None => {
                out.extend([before, "]("]);
                rest = after;
            }
        }
    }
    (out + rest).replace("**", "").replace("\\_", "_")
}

/// Each line without its bullet, and whether it is the writer's own running text: not part of a
/// code block, a table, a heading or a quotation.
pub fn lines(markdown: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut is_fenced = false;
    markdown.lines().filter(|line| !line.trim().is_empty()).map(move |line| {
        let bare = line.trim();
        let fences = bare.matches("```").count() + bare.matches("~~~").count();
        is_fenced ^= fences % 2 == 1;
        let item = bare.split_once(' ').filter(|(mark, _)| is_bullet(mark)).map(|(_, item)| item);
        let is_indented = item.is_none() && (line.starts_with("    ") || line.starts_with('\t'));
        let is_set_apart =
            is_fenced || fences > 0 || is_indented || bare.starts_with(['>', '|', '#']);
        (item.unwrap_or(bare), !is_set_apart)
    })
}

fn is_bullet(mark: &str) -> bool {
    matches!(mark, "-" | "*" | "+" | "•")
        || mark.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok())
}
