//! Documents in the host's state. One that cannot be read is never overwritten unasked.

use std::ops::{Deref, DerefMut};

use kiki_core::document::{self, Document, Unreadable};
use kiki_wit::state;

use crate::failure::{Attempt, Failure};

pub struct Stored<T> {
    key: &'static str,
    data: T,
    /// What the host holds. None after a failed write, which may or may not have been applied.
    held: Option<String>,
}

impl<T: Document> Stored<T> {
    pub fn load() -> Result<Self, Failure> {
        Self::load_from(T::KEY)
    }

    pub fn load_from(key: &'static str) -> Result<Self, Failure> {
        let Some(text) = read(key)? else {
            let data = T::default();
            return Ok(Self { key, held: Some(document::encode(&data)), data });
        };
        let data = document::decode(&text).map_err(|why| unreadable(key, &why))?;
        Ok(Self { key, data, held: Some(text) })
    }

    /// Writes the document if it changed. On an error, take no action that depended on it.
    pub fn save(&mut self) -> Result<(), Failure> {
        let text = document::encode(&self.data);
        if self.held.take().as_ref() != Some(&text) {
            write(self.key, &text)?;
        }
        self.held = Some(text);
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
