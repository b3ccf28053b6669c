//! A long list, stored in chunks so that a page of it costs the same at any length.
//!
//! An item's id decides whether a chunk ends after it, so a change rewrites only its own chunk. A
//! changed chunk goes to a free slot, so a reader who holds the old index never sees half a report.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{api::recovery::Page, recovery::Cause, text::fingerprint};

const USUAL_CHUNK: u32 = 64;
const LONGEST_CHUNK: usize = 200;

/// What the index knows of an item: its cause, and whether it is in an incident.
pub type Class = (Option<Cause>, bool);

pub trait Item: Serialize + DeserializeOwned {
    const SHELF: &'static str;

    fn id(&self) -> &str;

    fn class(&self) -> Class;

    /// The ids under which it can be found without a search.
    fn keys(&self) -> Vec<&str>;
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shelf(Vec<Chunk>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Chunk {
    slot: usize,
    fingerprint: u32,
    classes: Vec<(Class, usize)>,
    /// Three characters for each key of its items. A false match only costs a read.
    marks: String,
}

/// Gives the text that is stored under a key.
pub type Reader<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A chunk is missing or is not the one that the index names.
pub struct Unreadable;

pub struct Query<'a, T> {
    pub class: &'a dyn Fn(Class) -> bool,
    pub key: Option<&'a str>,
    /// Needs every chunk to be read.
    pub search: Option<&'a dyn Fn(&T) -> bool>,
    pub offset: usize,
    pub limit: usize,
}

impl Shelf {
    /// Returns the new shelf, and adds the chunks to write before its index to `writes`.
    pub fn refill<T: Item>(&self, items: &[T], writes: &mut Vec<(String, String)>) -> Self {
        let stored: BTreeMap<u32, &Chunk> = self.0.iter().map(|it| (it.fingerprint, it)).collect();
        let taken: BTreeSet<usize> = self.0.iter().map(|chunk| chunk.slot).collect();
        let mut free = (0..).filter(|slot| !taken.contains(slot));
        let runs = items.split_inclusive(|item| fingerprint(item.id()).is_multiple_of(USUAL_CHUNK));
        let chunks = runs.flat_map(|run| run.chunks(LONGEST_CHUNK)).map(|items| {
            let text = serde_json::to_string(items).expect("views have only string keys");
            let fingerprint = fingerprint(&text);
            if let Some(same) = stored.get(&fingerprint) {
                return (*same).clone();
            }
            let slot = free.next().unwrap_or_default();
            writes.push((key::<T>(slot), text));
            let mut classes = BTreeMap::new();
            items.iter().for_each(|item| *classes.entry(item.class()).or_default() += 1);
            let marks: BTreeSet<_> = items.iter().flat_map(T::keys).map(mark).collect();
            let marks = marks.into_iter().flatten().map(char::from).collect();
            Chunk { slot, fingerprint, classes: classes.into_iter().collect(), marks }
        });
        Self(chunks.collect())
    }

    /// Reads one chunk, a different one in each `turn`. If it is damaged, a refill will rewrite it.
    pub fn inspect<T: Item>(&mut self, turn: usize, read: Reader) {
        if let Some(at) = turn.checked_rem(self.0.len())
            && self.0[at].text::<T>(read).is_err()
        {
            self.0[at].fingerprint ^= 1;
        }
    }

    pub fn page<T: Item>(&self, query: &Query<T>, read: Reader) -> Result<Page<T>, Unreadable> {
        let wanted = query.offset..query.offset.saturating_add(query.limit);
        let is_counted_by_index = query.key.is_none() && query.search.is_none();
        let fits = |item: &T| {
            (query.class)(item.class())
                && query.key.is_none_or(|key| item.keys().contains(&key))
                && query.search.is_none_or(|search| search(item))
        };
        let (mut items, mut total) = (Vec::new(), 0);
        for chunk in &self.0 {
            let classes = chunk.classes.iter().filter(|(class, _)| (query.class)(*class));
            let count: usize = classes.map(|(_, count)| count).sum();
            let is_marked = |key| chunk.marks.as_bytes().as_chunks().0.contains(&mark(key));
            if count == 0 || !query.key.is_none_or(is_marked) {
                continue;
            }
            if is_counted_by_index && (total + count <= wanted.start || total >= wanted.end) {
                total += count;
                continue;
            }
            let stored: Vec<T> =
                serde_json::from_str(&chunk.text::<T>(read)?).map_err(|_| Unreadable)?;
            for item in stored.into_iter().filter(fits) {
                if wanted.contains(&total) {
                    items.push(item);
                }
                total += 1;
            }
        }
        Ok(Page { items, total, next: (wanted.end < total).then(|| wanted.end.to_string()) })
    }
}

impl Chunk {
    fn text<T: Item>(&self, read: Reader) -> Result<String, Unreadable> {
        read(&key::<T>(self.slot))
            .filter(|text| fingerprint(text) == self.fingerprint)
            .ok_or(Unreadable)
    }
}

fn key<T: Item>(slot: usize) -> String {
    format!("report.{}.{slot}", T::SHELF)
}

/// Printable, and without the two characters that JSON escapes.
fn mark(key: &str) -> [u8; 3] {
    let hash = fingerprint(key);
    [6, 14, 22]
        .map(|shift| b'0' + (hash >> shift & 63) as u8)
        .map(|it| if it == b'\\' { b'~' } else { it })
}
