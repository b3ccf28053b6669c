//! The target project's workspace. Whatever lies outside it exists, so an escape always leads somewhere.

use std::collections::BTreeMap;

use crate::scenario::Scenario;

pub const WORKSPACE: &str = "/srv/workspace";
const MOST_LINKS_FOLLOWED: usize = 40;

#[derive(Default)]
pub struct Files {
    pub cloned: bool,
    paths: Vec<String>,
    links: BTreeMap<String, String>,
}

impl Files {
    pub fn of(scenario: &Scenario) -> Self {
        let absolute = |path: &String| format!("{WORKSPACE}/{}", path.trim_start_matches("./"));
        let paths = scenario.files.iter().chain(scenario.links.keys()).map(absolute).collect();
        let links = scenario.links.iter().map(|(link, to)| (absolute(link), to.clone())).collect();
        Files { cloned: scenario.workspace, paths, links }
    }

    pub fn real_path(&self, path: &str) -> Option<String> {
        self.walk(WORKSPACE.into(), path, &mut 0).filter(|_| self.cloned)
    }

    fn walk(&self, from: String, path: &str, followed: &mut usize) -> Option<String> {
        let mut here = if path.starts_with('/') { String::new() } else { from };
        for part in path.split('/').filter(|part| !["", "."].contains(part)) {
            if part == ".." {
                here.truncate(here.rfind('/').unwrap_or(0));
                continue;
            }
            let next = format!("{here}/{part}");
            here = match self.links.get(&next) {
                Some(_) if *followed == MOST_LINKS_FOLLOWED => return None,
                Some(target) => {
                    *followed += 1;
                    self.walk(here, target, followed)?
                }
                None if self.exists(&next) => next,
                None => return None,
            };
        }
        Some(if here.is_empty() { "/".into() } else { here })
    }

    fn exists(&self, path: &str) -> bool {
        let holds = |folder: &str, inner: &str| {
            inner.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        path == WORKSPACE || !holds(WORKSPACE, path) || self.paths.iter().any(|it| holds(path, it))
    }
}
