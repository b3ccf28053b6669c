//! The catalog's lists, stored in chunks so that a page costs the same at any length.
//!
//! Chunks are counted from a list's end, because reviews and new candidates change its start. A
//! reader who meets a chunk that is not the one which the index names makes the catalog instead.

use std::{collections::BTreeMap, ops::Range};

use serde::{Deserialize, Serialize};

use super::{catalog::Catalog, entry::Entry};
use crate::{api::guidance::ConventionList, text::fingerprint};

const CHUNK: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing(BTreeMap<ConventionList, Index>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Index {
    length: usize,
    fingerprints: Vec<u32>,
}

impl Listing {
    /// Takes in a catalog, and gives the keys and texts to write before the index itself.
    pub fn refill(&mut self, catalog: &Catalog) -> Vec<(String, String)> {
        use ConventionList::*;
        let mut writes = Vec::new();
        for list in [Review, More, Approved, SetAside] {
            let (entries, index) = (catalog.list(list), self.0.entry(list).or_default());
            let stored = std::mem::take(&mut index.fingerprints);
            for (number, chunk) in entries.rchunks(CHUNK).enumerate() {
                let text = serde_json::to_string(chunk).expect("entries have only string keys");
                index.fingerprints.push(fingerprint(&text));
                if stored.get(number) != index.fingerprints.last() {
                    writes.push((key(list, number), text));
                }
            }
            // What left the list must not stay in the store.
            let emptied = index.fingerprints.len()..stored.len();
            writes.extend(emptied.map(|number| (key(list, number), "[]".into())));
            index.length = entries.len();
        }
        writes
    }

    /// These places of a list, and its length. None if a chunk is not as the index says.
    pub fn read(
        &self,
        list: ConventionList,
        places: &Range<usize>,
        stored: impl Fn(&str) -> Option<String>,
    ) -> Option<(Vec<Entry>, usize)> {
        let Some(Index { length, fingerprints }) = self.0.get(&list) else {
            return Some((Vec::new(), 0));
        };
        let mut found = Vec::new();
        for (number, expected) in fingerprints.iter().enumerate().rev() {
            let end = length.checked_sub(number * CHUNK)?;
            let start = end.saturating_sub(CHUNK);
            if start < places.end && places.start < end {
                let text = stored(&key(list, number)).filter(|it| fingerprint(it) == *expected)?;
                let chunk = (start..).zip(serde_json::from_str::<Vec<Entry>>(&text).ok()?);
                found.extend(chunk.filter(|(at, _)| places.contains(at)).map(|(_, entry)| entry));
            }
        }
        Some((found, *length))
    }
}

fn key(list: ConventionList, number: usize) -> String {
    format!("conventions.{}.{number}", format!("{list:?}").to_lowercase())
}
