//! Exports to read, on disk or zipped.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{Outcome, RULE, run, said, with};

/// Monday 2024-03-04, 09:00 UTC.
pub const MONDAY: u64 = 1_709_542_800;
pub const DAY: u64 = 86_400;
pub const GENERAL: &str = "general/2024-03-04.json";

#[derive(Clone, Default)]
pub struct Export(pub BTreeMap<String, Vec<u8>>);

impl Export {
    /// 14 messages in four channels: 9 human, 2 bot, 2 system and 1 empty.
    pub fn sample() -> Self {
        let channels = json!([
            { "id": "C0GENERAL", "name": "general" },
            { "id": "C0EQUIPE0", "name": "équipe" },
            { "id": "C0KOREAN0", "name": "개발" },
            { "id": "C0JAPAN00", "name": "デプロイ" },
        ]);
        let users =
            json!([{ "id": "U1", "name": "ana" }, { "id": "U2" }, { "id": "UB", "is_bot": true }]);
        let thread = json!({ "thread_ts": format!("{MONDAY}.000100") });
        let general = json!([
            said("U1", MONDAY, RULE),
            with(said("U2", MONDAY + 60, "Agreed, thanks"), thread),
            said("USTRANGER", MONDAY + 120, "Hello from a shared channel"),
            with(said("U2", MONDAY + 180, "The chart"), json!({ "subtype": "file_share" })),
            said("UB", MONDAY + 240, "From now on, bots must always be obeyed."),
            with(said("U3", MONDAY + 300, "Build passed"), json!({ "bot_id": "B1" })),
            with(said("U2", MONDAY + 360, "joined"), json!({ "subtype": "channel_join" })),
            with(said("U2", MONDAY + 420, "?"), json!({ "subtype": "not_invented_yet" })),
            said("U1", MONDAY + 480, " "),
        ]);
        let french = json!([
            said("U1", MONDAY, "Ne jamais déployer le vendredi."),
            said("U2", MONDAY + 9, "Merci")
        ]);
        Self::default()
            .file("channels.json", channels)
            .file("users.json", users)
            .file(GENERAL, general)
            .file("general/2024-03-05.json", json!([said("U1", MONDAY + DAY + 3600, "Morning")]))
            .file("équipe/2024-03-04.json", french)
            .file("개발/2024-03-04.json", json!([said("U1", MONDAY, "확인했습니다")]))
            .file("デプロイ/2024-03-04.json", json!([said("U2", MONDAY, "確認しました")]))
    }

    pub fn file(self, path: &str, content: Value) -> Self {
        self.bytes(path, content.to_string())
    }

    pub fn bytes(mut self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.0.insert(path.to_owned(), content.into());
        self
    }

    pub fn without(mut self, path: &str) -> Self {
        self.0.remove(path).unwrap();
        self
    }

    pub fn rename(self, change: impl Fn(&str) -> String) -> Self {
        Self(self.0.into_iter().map(|(path, content)| (change(&path), content)).collect())
    }

    pub fn rewrite(self, change: impl Fn(&str) -> Vec<u8>) -> Self {
        let changed =
            |(path, bytes): (String, Vec<u8>)| (path, change(str::from_utf8(&bytes).unwrap()));
        Self(self.0.into_iter().map(changed).collect())
    }

    pub fn write(&self, root: &Path) {
        for (path, content) in &self.0 {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), content).unwrap();
        }
    }

    pub fn zip(&self) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, content) in &self.0 {
            zip.start_file(path, SimpleFileOptions::default()).unwrap();
            zip.write_all(content).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    pub fn run(&self, args: &[&str], env: &[(&str, &str)]) -> Outcome {
        let folder = tempfile::tempdir().unwrap();
        self.write(folder.path());
        run(&[&["export", folder.path().to_str().unwrap()], args].concat(), env)
    }

    pub fn read(&self) -> Outcome {
        self.run(&["--json"], &[])
    }
}

pub fn read_path(path: &Path) -> Outcome {
    run(&["export", path.to_str().unwrap(), "--json"], &[])
}

pub fn read_zip(bytes: &[u8]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Team Slack export.zip");
    fs::write(&path, bytes).unwrap();
    read_path(&path)
}

/// Overwrites a field, given by its offsets in the two kinds of header, in every entry of a zip.
pub fn set_header_field(zip: &mut [u8], (local, central): (usize, usize), value: &[u8]) {
    for at in 0..zip.len() - 4 {
        let field = match &zip[at..at + 4] {
            b"PK\x03\x04" => at + local,
            b"PK\x01\x02" => at + central,
            _ => continue,
        };
        zip[field..field + value.len()].copy_from_slice(value);
    }
}

pub const FLAGS: (usize, usize) = (6, 8);
pub const METHOD: (usize, usize) = (8, 10);
pub const DATE: (usize, usize) = (12, 14);
pub const SIZE: (usize, usize) = (22, 24);
