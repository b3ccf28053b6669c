//! Every file of an export is one JSON list.

use std::fmt;
use std::io::{BufRead, BufReader, Read};

use serde::de::{self, DeserializeOwned, Deserializer};
use serde_json::value::RawValue;

use super::files::Entry;

const MAX_QUOTED_CHARS: usize = 160;
/// A larger file is read item by item, which is slower and takes next to no memory.
const MAX_WHOLE_BYTES: u64 = 8 << 20;

/// Reads file after file through one buffer.
#[derive(Default)]
pub struct Lists {
    buffer: Vec<u8>,
    /// In a list of users, a byte that is not UTF-8 spoils one name and no id.
    forgives_bytes: bool,
}

impl Lists {
    pub fn new(forgives_bytes: bool) -> Self {
        Self { buffer: Vec::new(), forgives_bytes }
    }

    /// Hands on the items that can be read. The error says what was wrong if that is not all.
    pub fn read<T: DeserializeOwned>(
        &mut self,
        entry: &Entry,
        take: impl FnMut(T),
    ) -> Result<(), String> {
        entry.open(|file| self.read_open(file, entry.bytes, take)).map_err(unread)?
    }

    fn read_open<T: DeserializeOwned>(
        &mut self,
        file: &mut dyn Read,
        bytes: u64,
        take: impl FnMut(T),
    ) -> Result<(), String> {
        // The limits rest on listed sizes, so more than that is an error.
        let mut file = BufReader::new(file.take(bytes + 1));
        let mark = encoding_rs::Encoding::for_bom(file.fill_buf().map_err(unread)?);
        let (encoding, mark_length) = mark.unwrap_or((encoding_rs::UTF_8, 0));
        if bytes > MAX_WHOLE_BYTES && encoding == encoding_rs::UTF_8 && !self.forgives_bytes {
            file.consume(mark_length);
            return one_by_one(serde_json::Deserializer::from_reader(file), take);
        }
        self.buffer.clear();
        if file.read_to_end(&mut self.buffer).map_err(unread)? as u64 > bytes {
            return Err(unread("larger than its listed size"));
        }
        let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&self.buffer);
        if malformed && !self.forgives_bytes {
            return Err(unread(format!("not valid {}", encoding.name())));
        }
        if let Ok(items) = serde_json::from_str::<Vec<T>>(&text) {
            items.into_iter().for_each(take);
            return Ok(());
        }
        serde_json::from_str::<Vec<de::IgnoredAny>>(&text).map_err(|it| unread(fault(&it)))?;
        one_by_one(serde_json::Deserializer::from_str(&text), take)
    }
}

/// A bad item costs only itself.
fn one_by_one<'de, T: DeserializeOwned>(
    mut json: serde_json::Deserializer<impl serde_json::de::Read<'de>>,
    mut take: impl FnMut(T),
) -> Result<(), String> {
    let (mut entries, mut lost, mut first_error) = (0, 0, None);
    let each = Each(|entry: &RawValue| {
        entries += 1;
        match serde_json::from_str(entry.get()) {
            Ok(item) => take(item),
            Err(error) => {
                lost += 1;
                first_error.get_or_insert(error);
            }
        }
    });
    match (json.deserialize_seq(each).and_then(|()| json.end()), first_error) {
        (Err(error), _) if entries == 0 => Err(unread(fault(&error))),
        (Err(error), _) => Err(format!("Damaged after {entries} entries ({}).", fault(&error))),
        (Ok(()), Some(error)) => {
            // The error may quote a value, which is someone's text.
            let why = kiki_signals::scrub(&error.to_string());
            let why: String = why.chars().take(MAX_QUOTED_CHARS).collect();
            Err(format!("Damaged: {lost} of its {entries} entries could not be read ({why})."))
        }
        (Ok(()), None) => Ok(()),
    }
}

/// Shows a function each item of a list that is not `null`.
struct Each<F>(F);

impl<'de, F: FnMut(&RawValue)> de::Visitor<'de> for Each<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(entry) = list.next_element::<Option<Box<RawValue>>>()? {
            entry.as_deref().into_iter().for_each(&mut self.0);
        }
        Ok(())
    }
}

fn fault(error: &serde_json::Error) -> String {
    match error.classify() {
        serde_json::error::Category::Eof => "it ends early".into(),
        serde_json::error::Category::Data => "not a JSON list".into(),
        _ => error.to_string(),
    }
}

fn unread(why: impl fmt::Display) -> String {
    format!("Damaged and not read ({why}).")
}
