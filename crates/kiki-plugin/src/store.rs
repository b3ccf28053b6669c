//! Documents in the host's state. One that cannot be read is never overwritten unasked.

use std::ops::{Deref, DerefMut};

use kiki_core::document::{self, Document, Unreadable};
use kiki_wit::state;

use crate::failure::{Attempt, Failure};

pub struct Stored<T> {
    key: &'static str,
    data: T,
    held: Held<T>,
}

/// What the host holds. Most sweeps change nothing, and comparing is far cheaper than encoding.
enum Held<T> {
    TheSame,
    /// A copy from before `data` was first lent out for changing.
    Copy(T),
    /// A write failed, and may or may not have been applied.
    Unknown,
}

impl<T: Document> Stored<T> {
    pub fn load() -> Result<Self, Failure> {
        Self::load_from(T::KEY)
    }

    pub fn load_from(key: &'static str) -> Result<Self, Failure> {
        let data = read(key)?.map_or_else(|| Ok(T::default()), |text| document::decode(&text));
        Ok(Self { key, data: data.map_err(|why| unreadable(key, &why))?, held: Held::TheSame })
    }

    /// Writes the document if it changed. On an error, take no action that depended on it.
    pub fn save(&mut self) -> Result<(), Failure> {
        let changed = match &self.held {
            Held::TheSame => false,
            Held::Copy(copy) => *copy != self.data,
            Held::Unknown => true,
        };
        if changed {
            self.held = Held::Unknown;
            write(self.key, &document::encode(&self.data))?;
            self.held = Held::TheSame;
        }
        Ok(())
    }
}

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.data
    }
}

impl<T: Clone> DerefMut for Stored<T> {
    fn deref_mut(&mut self) -> &mut T {
        if matches!(self.held, Held::TheSame) {
            self.held = Held::Copy(self.data.clone());
        }
        &mut self.data
    }
}

pub fn read(key: &str) -> Result<Option<String>, Failure> {
    state::read(key).could_not(&format!("read its stored document \"{key}\""))
}

pub fn write(key: &str, text: &str) -> Result<(), Failure> {
    state::write(key, text).could_not(&format!("save its stored document \"{key}\""))
}

fn unreadable(key: &str, why: &Unreadable) -> Failure {
    let first_try = match why {
        Unreadable::Newer(_) => "Install that version again",
        Unreadable::Damaged(_) => "Restore it from a backup",
    };
    let message = format!(
        "Kiki's stored document \"{key}\" {why}, so Kiki leaves it untouched and does nothing \
         that needs it. {first_try}, or start it afresh with POST /state/reset and the key \"{key}\"."
    );
    Failure::new(409, message)
}
