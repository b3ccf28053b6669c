//! Documents in the host's state. One that cannot be read is never overwritten unasked.

use std::ops::{Deref, DerefMut};

use kiki_core::stored::{self, Document, Unreadable};
use kiki_wit::state;

use crate::failure::{CouldNot, Failure};

pub struct Stored<T> {
    key: String,
    data: T,
    /// What the host holds. None after a failed write, which may or may not have been applied.
    saved: Option<String>,
}

impl<T: Document> Stored<T> {
    pub fn load() -> Result<Self, Failure> {
        Self::load_from(T::KEY)
    }

    pub fn load_from(key: &str) -> Result<Self, Failure> {
        let text = read(key)?.unwrap_or_else(|| stored::encode(&T::default()));
        let data = stored::decode(&text).map_err(|why| unreadable(key, &why))?;
        Ok(Self { key: key.into(), data, saved: Some(text) })
    }

    /// For a document that can be made again. One that cannot be read is taken for empty.
    pub fn load_or_replace() -> Result<Self, Failure> {
        Self::load_or_replace_from(T::KEY)
    }

    pub fn load_or_replace_from(key: &str) -> Result<Self, Failure> {
        let text = read(key)?.unwrap_or_else(|| stored::encode(&T::default()));
        Ok(Self {
            key: key.into(),
            data: stored::decode(&text).unwrap_or_default(),
            saved: Some(text),
        })
    }

    /// Writes the document if it changed. On an error, take no action that depended on it.
    pub fn save(&mut self) -> Result<(), Failure> {
        let text = stored::encode(&self.data);
        if self.saved.take().as_ref() != Some(&text) {
            write(&self.key, &text)?;
        }
        self.saved = Some(text);
        Ok(())
    }
}

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.data
    }
}

impl<T> DerefMut for Stored<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.data
    }
}

pub fn read(key: &str) -> Result<Option<String>, Failure> {
    state::read(key).could_not(&format!("read its stored document \"{key}\""))
}

pub fn write(key: &str, text: &str) -> Result<(), Failure> {
    state::write(key, text).could_not(&format!("save its stored document \"{key}\""))
}

pub fn unreadable(key: &str, why: &Unreadable) -> Failure {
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
