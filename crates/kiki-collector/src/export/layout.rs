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

const LISTS: [&str; 6] = ["channels", "groups", "dms", "mpims", "users", "org_users"];

#[derive(Default)]
struct Folder {
    days: Vec<Entry>,
    /// The names of files that look like days and cannot be read as such.
    strays: Vec<String>,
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
    pub fn read(
        mut entries: Vec<Entry>,
        mut others: Vec<String>,
        selection: &Selection,
    ) -> Result<Self, Failure> {
        let mut layout = Self::default();
        let mut directory = Directory::default();
        let mut folders = BTreeMap::<String, Folder>::new();
        let mut has_channel_list = false;
        entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        for entry in entries {
            let (folder, file) = split(&entry.path);
            match file.to_ascii_lowercase().as_str() {
                "users.json" | "org_users.json" => layout.users.extend(whole(&entry, true)?),
                "channels.json" => {
                    has_channel_list = true;
                    directory.add(folder, Audience::Public, whole(&entry, false)?);
                }
                "groups.json" => directory.add(folder, Audience::Private, whole(&entry, false)?),
                "dms.json" | "mpims.json" => {
                    directory.add(folder, Audience::Direct, whole(&entry, false)?);
                }
                _ if is_day(file) && !folder.is_empty() => {
                    folders.entry(folder.to_owned()).or_default().days.push(entry);
                }
                _ => others.push(entry.path),
            }
        }
        others.sort_unstable();
        for path in &others {
            let (folder, file) = split(path);
            if LISTS.iter().any(|list| file.eq_ignore_ascii_case(&format!(".{list}.json.icloud"))) {
                return Err(Failure::BadInput(format!(
                    "{path} is a cloud placeholder, and the export cannot be read without the \
                     file itself. Download the whole folder first."
                )));
            }
            if may_be_day(file) && (folders.contains_key(folder) || directory.lists(folder)) {
                folders.entry(folder.to_owned()).or_default().strays.push(file.to_owned());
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
        layout.choose(folders, &directory, selection, has_channel_list);
        layout.name_missing(&directory, selection);
        Ok(layout)
    }

    fn choose(
        &mut self,
        folders: BTreeMap<String, Folder>,
        directory: &Directory,
        selection: &Selection,
        has_channel_list: bool,
    ) {
        let has_lists = has_channel_list || !directory.0.is_empty();
        let (mut private, mut direct, mut unlisted) = (0, 0, BTreeSet::new());
        for (folder, Folder { days, strays }) in folders {
            let (audience, channel) = directory.identify(&folder);
            let named = selection.names(&channel);
            match audience {
                Audience::Direct => direct += 1,
                _ if !named && !selection.is_empty() => {}
                Audience::Private if !named => private += 1,
                Audience::Unlisted if !named && has_lists => self.problems.push(Problem::new(
                    folder,
                    "Not read: no list in the export has this folder, so it may be private. \
                     If unpacking garbled its name, give the zip itself; or name it with --channel.",
                )),
                _ => {
                    self.problems.extend(strays.first().map(|first| not_days(&folder, first, strays.len())));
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
    }

    /// Slack leaves out the folder of a channel that was quiet, so only a named one is a problem.
    fn name_missing(&mut self, directory: &Directory, selection: &Selection) {
        let mut quiet = BTreeSet::new();
        for (audience, channel) in directory.0.values() {
            let named = *audience != Audience::Direct && selection.names(channel);
            let is_wanted = named || *audience == Audience::Public && selection.is_empty();
            let is_missing = is_wanted && !self.conversations.contains_key(&channel.id);
            if is_missing && quiet.insert(format!("#{}", channel.name)) && named {
                let why = "The export has no day files for this channel.";
                self.problems.push(Problem::in_channel(&channel.name, why));
            }
        }
        if selection.is_empty() && !quiet.is_empty() {
            self.notes.push(format!(
                "No day files for {}. Either nobody wrote there in the exported period, or the \
                 files are missing.",
                Vec::from_iter(quiet).join(", ")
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

    fn lists(&self, folder: &str) -> bool {
        let (root, name) = split(folder);
        self.0.contains_key(&(root.to_owned(), fold(name)))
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
fn whole<T: DeserializeOwned>(entry: &Entry, forgives_bytes: bool) -> Result<Vec<T>, Failure> {
    let mut items = Vec::new();
    Lists::new(forgives_bytes).read(entry, |item| items.push(item)).map_err(|damage| {
        let path = &entry.path;
        Failure::BadInput(format!(
            "{path}: {damage} The export cannot be read without it: fetch it again."
        ))
    })?;
    Ok(items)
}

fn not_days(folder: &str, first: &str, count: usize) -> Problem {
    let why = format!(
        "Files not read, as they are not named like 2024-01-31.json: {count}, such as {first}. If \
         they are cloud placeholders, download them; if they were renamed, give the zip itself."
    );
    Problem::new(folder, why)
}

/// A day that was renamed or packed, or its placeholder. Slack puts one other file beside the days.
fn may_be_day(file: &str) -> bool {
    is_day(file)
        || file.to_lowercase().contains(".json") && file != "canvas_in_the_conversation.json"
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
