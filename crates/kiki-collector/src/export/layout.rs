//! Which file of an export is what, and which conversations may be read.
//!
//! Messages are in `…/CONVERSATION/YYYY-MM-DD.json`, and the lists beside the conversation's
//! folder say what it is. So wrapping folders do not matter, and neither does Enterprise Grid's
//! folder per workspace.

use std::collections::{BTreeMap, BTreeSet};

use kiki_slack::{Channel, User};
use serde::de::DeserializeOwned;

use super::{files::Entry, json::Lists};
use crate::failure::Failure;
use crate::reading::Problem;
use crate::selection::{Selection, fold, is_group_message};

#[derive(Default)]
pub struct Layout {
    pub users: Vec<User>,
    /// By channel id: a channel may have a folder in each of several exports or workspaces.
    pub conversations: BTreeMap<String, Conversation>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
}

pub struct Conversation {
    pub channel: Channel,
    pub days: Vec<Entry>,
}

impl Conversation {
    pub fn bytes(&self) -> u64 {
        self.days.iter().map(|day| day.bytes).sum()
    }
}

/// From the most to the least open. If two lists claim a folder, the less open one wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Audience {
    Public,
    Unlisted,
    Private,
    Direct,
}

/// What the lists say, by the list's folder and by the conversation's folded name or id.
#[derive(Default)]
struct Directory(BTreeMap<(String, String), (Audience, Channel)>);

impl Layout {
    pub fn read(mut entries: Vec<Entry>, selection: &Selection) -> Result<Self, Failure> {
        let mut layout = Self::default();
        let mut directory = Directory::default();
        let mut folders = BTreeMap::<String, Vec<Entry>>::new();
        let mut has_channel_list = false;
        entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        for entry in entries {
            let (folder, file) = split(&entry.path);
            match file.to_ascii_lowercase().as_str() {
                "users.json" | "org_users.json" => layout.users.extend(whole(&entry)?),
                "channels.json" => {
                    has_channel_list = true;
                    directory.add(folder, Audience::Public, whole(&entry)?);
                }
                "groups.json" => directory.add(folder, Audience::Private, whole(&entry)?),
                "dms.json" | "mpims.json" => {
                    directory.add(folder, Audience::Direct, whole(&entry)?);
                }
                _ if is_day(file) && !folder.is_empty() => {
                    folders.entry(folder.to_owned()).or_default().push(entry);
                }
                _ => {}
            }
        }
        if folders.is_empty() && !has_channel_list {
            return Err(Failure::BadInput(
                "This is not a Slack export: it has no channels.json and no file like \
                 general/2024-01-31.json. Give the zip that Slack made, or the folder that it \
                 was unpacked into."
                    .to_owned(),
            ));
        }
        if layout.users.is_empty() {
            layout.notes.push(
                "The export lists no users, so only a message itself can show that a bot wrote it."
                    .to_owned(),
            );
        }
        layout.choose(folders, &directory, selection);
        Ok(layout)
    }

    fn choose(
        &mut self,
        folders: BTreeMap<String, Vec<Entry>>,
        directory: &Directory,
        selection: &Selection,
    ) {
        let has_closed = directory.0.values().any(|(audience, _)| *audience != Audience::Public);
        let (mut private, mut direct, mut unlisted) = (0, 0, BTreeSet::new());
        for (folder, days) in folders {
            let (audience, channel) = directory.identify(&folder);
            let named = selection.names(&channel);
            match audience {
                Audience::Direct => direct += 1,
                _ if !named && !selection.is_empty() => {}
                Audience::Private if !named => private += 1,
                Audience::Unlisted if !named && has_closed => self.problems.push(Problem::new(
                    folder,
                    "Not read: no list in the export has this folder, so it may be private. \
                     If unpacking garbled its name, give the zip itself; or name it with --channel.",
                )),
                _ => {
                    unlisted.extend((audience == Audience::Unlisted).then(|| channel.name.clone()));
                    let known = self.conversations.entry(channel.id.clone());
                    known.or_insert(Conversation { channel, days: Vec::new() }).days.extend(days);
                }
            }
        }
        if private > 0 {
            self.notes.push(format!(
                "Private channels left out: {private}. One is read only if --channel names it."
            ));
        }
        if direct > 0 {
            self.notes.push(format!(
                "Direct messages and file comments are never read. Folders left out: {direct}."
            ));
        }
        if !unlisted.is_empty() {
            self.notes.push(format!(
                "Read without a Slack id, as channels.json does not list them: {}. Their links \
                 will not open, and Kiki cannot tell that they are channels it also reads live.",
                Vec::from_iter(unlisted).join(", ")
            ));
        }
        let listed = directory.0.values().filter(|(audience, _)| *audience != Audience::Direct);
        let read = self.conversations.values().map(|conversation| &conversation.channel);
        for name in selection.missing_from(read.chain(listed.map(|(_, channel)| channel))) {
            self.problems.push(Problem::in_channel(name, "The export has no such channel."));
        }
    }
}

impl Directory {
    fn add(&mut self, root: &str, listed_as: Audience, channels: Vec<Channel>) {
        for channel in channels {
            let flagged = if channel.is_private { Audience::Private } else { Audience::Public };
            let audience = listed_as.max(flagged);
            for name in [&channel.name, &channel.id] {
                let key = (root.to_owned(), fold(name));
                if self.0.get(&key).is_none_or(|(known, _)| *known < audience) {
                    self.0.insert(key, (audience, channel.clone()));
                }
            }
        }
    }

    fn identify(&self, folder: &str) -> (Audience, Channel) {
        let (root, name) = split(folder);
        let (audience, mut channel) = match self.0.get(&(root.to_owned(), fold(name))) {
            Some(listed) => listed.clone(),
            None => (Audience::Unlisted, Channel { id: name.to_owned(), ..Channel::default() }),
        };
        channel.name = fold(if channel.name.is_empty() { name } else { &channel.name });
        (if looks_direct(name) { Audience::Direct } else { audience }, channel)
    }
}

/// A damaged list ends the reading: without it, bots would pass for people and private for public.
fn whole<T: DeserializeOwned>(entry: &Entry) -> Result<Vec<T>, Failure> {
    let list = Lists::default().read(entry);
    match list.damage {
        None => Ok(list.items),
        Some(damage) => Err(Failure::BadInput(format!(
            "{}: {damage} The export cannot be read without it: fetch it again.",
            entry.path
        ))),
    }
}

/// A path's folder and last part.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Copies such as `2024-01-31 (1).json` are days too: a message seen twice counts once.
fn is_day(file: &str) -> bool {
    file.get(..10).is_some_and(|date| date.parse::<chrono::NaiveDate>().is_ok())
}

/// Folders that give themselves away even if the lists were removed: a direct message's id, a
/// group's, and the comments on a file or canvas (`FC:…`, or `FC_…` once unpacked on Windows).
fn looks_direct(name: &str) -> bool {
    let is_id = |id: &str| {
        id.len() >= 8 && id.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    };
    name.strip_prefix('D').is_some_and(is_id)
        || is_group_message(name)
        || name.starts_with("FC:")
        || name.starts_with("FC_")
}
