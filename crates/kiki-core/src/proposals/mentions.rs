//! The words of a proposal's prose that may be paths. Routes, packages, media types and files that
//! it would add look just like them, so a word is evidence only if the workspace has it.

use super::{
    Refusal, Submission, Workspace, paths,
    submission::{MOST_PATHS, MOST_RATIONALE},
};

const MOST_MENTIONS: usize = 200;
/// How many paths that do not exist a refusal names.
const MOST_NAMED: usize = 3;
/// An absolute path below one of these is a file of the machine, and any other is a route.
const ROOT_FOLDERS: &str = "etc home Users root usr var opt tmp srv mnt proc sys dev";
const HTTP_METHODS: &str = "GET POST PUT PATCH DELETE HEAD OPTIONS";

pub struct Mentions {
    /// Each word without its line number, as it can be looked up in the workspace.
    pub words: Vec<String>,
    /// Those of them that stand in backticks.
    in_code: Vec<String>,
}

impl Mentions {
    pub fn of(description: &str) -> Self {
        let mut mentions = Self { words: Vec::new(), in_code: Vec::new() };
        let mut previous = "";
        // Between backticks, every second piece is code.
        for (index, piece) in description.split('`').enumerate() {
            let is_one_name = index % 2 == 1 && !piece.contains(char::is_whitespace);
            let is_gap = |c: char| c.is_whitespace() || "()[]<>\"',;".contains(c);
            // Some frameworks name folders (group) and [id].
            let is_whole = is_one_name && !piece.contains("()");
            for word in piece.split(|c| !is_whole && is_gap(c)).filter(|word| !word.is_empty()) {
                if !HTTP_METHODS.split(' ').any(|method| method == previous) {
                    mentions.add(word.trim_matches('*'), is_whole);
                }
                previous = word;
            }
        }
        mentions
    }

    fn add(&mut self, word: &str, is_code: bool) {
        let path = word.split([':', '#']).next().unwrap_or(word);
        let path = if path.ends_with("..") { path } else { path.trim_end_matches(['.', '!', '?']) };
        let looks_like_a_path = (is_code || path.contains(['/', '.']))
            && path.contains(char::is_alphanumeric)
            && !word.contains("://")
            && !word.starts_with(['@', '$']);
        let is_new = self.words.len() < MOST_MENTIONS && !self.words.iter().any(|it| it == path);
        if looks_like_a_path && is_new {
            self.words.push(path.into());
            self.in_code.extend(is_code.then(|| path.into()));
        }
    }

    /// `workspace` says where each word leads. It is none if the workspace cannot be seen.
    pub fn into_submission(
        self,
        title: &str,
        description: &str,
        workspace: Option<Workspace>,
    ) -> Result<Submission, Refusal> {
        let (mut cited, mut mends) = (Vec::new(), Vec::new());
        for (index, word) in self.words.iter().enumerate() {
            let real =
                workspace.as_ref().and_then(|it| Some((it.real.get(index)?.as_ref()?, it.root)));
            match (
                real.map(|(real, root)| paths::inside(word, Some(real), root)),
                paths::tidy(word),
            ) {
                (Some(Ok(_)), Ok(path)) => cited.push(path),
                (Some(Ok(from_root)), Err(_)) => cited.extend(paths::tidy(&from_root)),
                (Some(Err(link)), Ok(_)) => mends.push(link),
                // A file that it would add.
                (None, _)
                    if workspace
                        .as_ref()
                        .is_some_and(|it| word.starts_with(it.root) && !word.contains("..")) => {}
                _ if leads_outside(word) => mends.push(paths::outside(word)),
                _ => {}
            }
        }
        match &workspace {
            None => cited = self.likeliest_paths(),
            Some(Workspace { root, .. }) if cited.is_empty() && mends.is_empty() => {
                let missing = self.likeliest_paths().into_iter().take(MOST_NAMED);
                mends.extend(missing.filter_map(|path| paths::inside(&path, None, root).err()));
            }
            Some(_) => {}
        }
        if !mends.is_empty() {
            return Err(Refusal::Mend(mends));
        }
        cited.truncate(MOST_PATHS);
        // The issue keeps its whole text.
        let rationale = description.chars().take(MOST_RATIONALE).collect();
        Submission { title: title.into(), rationale, paths: cited }.tidy()
    }

    /// Files in a folder or, if it names none, whatever else may be a path.
    fn likeliest_paths(&self) -> Vec<String> {
        let is_file = |word: &str| {
            let name = word.rsplit('/').next().unwrap_or(word);
            word.starts_with("./")
                || name.rsplit_once('.').is_some_and(|(_, end)| end.len() > 1 || word.contains('/'))
        };
        let those = |fits: &dyn Fn(&String) -> bool| {
            Vec::from_iter(
                self.words.iter().filter(|it| fits(it)).filter_map(|it| paths::tidy(it).ok()),
            )
        };
        let clear = those(&|word| is_file(word) && word.contains('/'));
        if clear.is_empty() {
            those(&|word| is_file(word) || self.in_code.contains(word))
        } else {
            clear
        }
    }
}

fn leads_outside(word: &str) -> bool {
    let below_root = word.strip_prefix('/').and_then(|rest| rest.split_once('/'));
    let mut depth = 0;
    let mut climbs_out = word.split('/').map(|part| {
        depth += match part {
            ".." => -1,
            "" | "." => 0,
            _ => 1,
        };
        depth < 0
    });
    below_root.is_some_and(|(folder, _)| ROOT_FOLDERS.split(' ').any(|it| it == folder))
        || word.starts_with("~/.")
        || climbs_out.any(|is_out| is_out)
}
