//! No crate has sibling modules that import each other in a circle, at any level.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{TokenStream, TokenTree};

type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    /// Every path that it writes, in a `use` or elsewhere.
    paths: Vec<Segments>,
    /// What each name that it imports stands for.
    imports: BTreeMap<String, Segments>,
}

impl Module {
    fn read(&mut self, code: TokenStream) {
        let tokens = Vec::from_iter(code);
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let rest = &tokens[at + 1..];
            match token {
                TokenTree::Ident(word) if word == "use" => {
                    let end = rest.iter().position(|it| is(it, ';')).unwrap_or(0);
                    self.read_use(Vec::new(), &rest[..end]);
                    at += end;
                }
                // A module that is written inline holds tests.
                TokenTree::Ident(word) if word == "mod" => at += 2,
                TokenTree::Ident(word) => {
                    let links =
                        rest.chunks_exact(3).take_while(|it| is(&it[0], ':') && is(&it[1], ':'));
                    let names =
                        links.map(|it| &it[2]).take_while(|it| matches!(it, TokenTree::Ident(_)));
                    let path = Vec::from_iter(
                        [word.to_string()].into_iter().chain(names.map(ToString::to_string)),
                    );
                    at += 3 * (path.len() - 1);
                    self.paths.extend((path.len() > 1).then_some(path));
                }
                TokenTree::Group(group) => self.read(group.stream()),
                _ => {}
            }
            at += 1;
        }
    }

    fn read_use(&mut self, mut path: Segments, tree: &[TokenTree]) {
        let mut tokens = tree.iter();
        let mut alias = None;
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Ident(word) if word == "as" => {
                    alias = tokens.next().map(ToString::to_string)
                }
                TokenTree::Ident(word) if word != "self" => path.push(word.to_string()),
                TokenTree::Group(group) => {
                    let branches = Vec::from_iter(group.stream());
                    let branches = branches.split(|it| is(it, ',')).filter(|it| !it.is_empty());
                    return branches.for_each(|it| self.read_use(path.clone(), it));
                }
                _ => {}
            }
        }
        self.imports.extend(alias.or(path.last().cloned()).map(|name| (name, path.clone())));
        self.paths.push(path);
    }
}

fn is(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == sign)
}

#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    fn read(&mut self, folder: &Path, name: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let is_root = matches!(stem, "mod" | "lib" | "main");
            let name = [name, &Vec::from_iter((!is_root).then(|| stem.to_owned()))].concat();
            if path.is_dir() {
                self.read(&path, &name);
            } else if path.extension().is_some_and(|it| it == "rs") {
                self.add(name, &fs::read_to_string(path).unwrap());
            }
        }
    }

    fn add(&mut self, name: Segments, code: &str) {
        self.0.entry(name).or_default().read(code.parse().unwrap());
    }

    /// The module that defines what a path names, through any re-exports. A path into another
    /// crate ends at the module that imports it.
    fn home(&self, from: &[String], path: &[String]) -> Segments {
        let Some((first, rest)) = path.split_first() else { return from.to_vec() };
        let child = [from, &path[..1]].concat();
        let import = self.0[from].imports.get(first).filter(|it| it[0] != *first);
        match (first.as_str(), import) {
            ("crate", _) => self.home(&[], rest),
            ("super", _) => self.home(&from[..from.len() - 1], rest),
            ("self", _) => self.home(from, rest),
            _ if self.0.contains_key(&child) => self.home(&child, rest),
            (_, Some(import)) => self.home(from, &[import, rest].concat()),
            (_, None) => from.to_vec(),
        }
    }

    /// Each import between siblings that is part of a cycle, with the paths that make it.
    fn cycles(&self) -> Vec<String> {
        let mut edges = BTreeMap::<_, BTreeSet<_>>::new();
        for (from, module) in &self.0 {
            for path in &module.paths {
                let to = self.home(from, path);
                if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                    let siblings = (from[..=fork].join("::"), to[..=fork].join("::"));
                    let reason = format!("{} uses {}", from.join("::"), path.join("::"));
                    edges.entry(siblings).or_default().insert(reason);
                }
            }
        }
        let leads_back = |start: &String, goal: &String| {
            let (mut seen, mut open) = (BTreeSet::new(), vec![start]);
            while let Some(at) = open.pop() {
                let next = edges.keys().filter(|(from, _)| from == at).map(|(_, to)| to);
                open.extend(next.filter(|to| seen.insert(*to)));
            }
            seen.contains(goal)
        };
        let circular = edges.iter().filter(|((from, to), _)| leads_back(to, from));
        circular.map(|((from, to), reasons)| format!("{from} -> {to}: {reasons:?}")).collect()
    }
}

#[test]
fn no_crate_has_an_import_cycle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let crates = fs::read_dir(root.join("crates")).unwrap().map(|it| it.unwrap().path());
    let mut cycles = Vec::new();
    for folder in crates.chain([root.join("host-sim")]) {
        let mut modules = Crate::default();
        modules.read(&folder.join("src"), &[]);
        let name = folder.file_name().unwrap().display();
        cycles.extend(modules.cycles().iter().map(|edge| format!("{name}: {edge}")));
    }
    assert!(cycles.is_empty(), "\n{}", cycles.join("\n"));
}

#[test]
fn a_cycle_is_found_through_a_re_export_and_a_macro() {
    let mut modules = Crate::default();
    for (name, code) in [
        ("", "mod a; mod b; mod c; pub use b::inner::{Thing as Renamed};"),
        ("a", "use crate::{Renamed, c};"),
        ("b", "pub mod inner;"),
        ("b inner", "fn f() { println!(\"{}\", super::super::a::NAME); }"),
        ("c", "use std::fs;"),
    ] {
        modules.add(name.split_whitespace().map(String::from).collect(), code);
    }
    let edges = Vec::from_iter(modules.cycles().into_iter().map(|it| it[..6].to_owned()));
    assert_eq!(edges, ["a -> b", "b -> a"]);
}
