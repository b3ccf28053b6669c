//! Cited paths. Each error is a sentence that says how to mend the path.

use crate::text::one_line;

const MOST_CHARACTERS: usize = 300;

/// The path without `./` and doubled or closing slashes, if its form keeps it in the workspace.
pub fn tidy(typed: &str) -> Result<String, String> {
    let path = typed.trim();
    let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let has_drive = matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    let mend = if path.starts_with(['/', '\\']) || has_drive {
        "is absolute. Write it from the workspace's root, such as src/main.rs"
    } else if path.split(['/', '\\']).any(|part| part == "..") {
        "holds \"..\". Write it from the workspace's root, without \"..\""
    } else if parts.is_empty() {
        "names nothing. Cite a file or a folder inside the workspace"
    } else if path.chars().count() > MOST_CHARACTERS || path.contains(char::is_control) {
        "is not one line of at most 300 characters. Give one path in each entry"
    } else {
        return Ok(parts.join("/"));
    };
    Err(problem(typed, mend))
}

/// Where the path leads from the workspace. `real` and `workspace` have had their links followed.
pub fn inside(path: &str, real: Option<&str>, workspace: &str) -> Result<String, String> {
    let Some(real) = real else {
        let mend = "does not exist in the workspace. Check its spelling and letter case, and \
                    leave out line numbers and wildcards";
        return Err(problem(path, mend));
    };
    let below = real.strip_prefix(workspace.trim_end_matches(['/', '\\']));
    match below.filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
        Some(rest) => Ok(rest.trim_start_matches(['/', '\\']).to_owned()),
        None => Err(problem(path, "is a link that leads out of the workspace. Leave it out")),
    }
}

pub fn outside(path: &str) -> String {
    problem(path, "is outside the workspace. Leave it out")
}

fn problem(path: &str, mend: &str) -> String {
    format!("The path \"{}\" {mend}.", one_line(path, 120))
}
