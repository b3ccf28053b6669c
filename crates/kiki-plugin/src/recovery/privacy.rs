//! An issue can turn private after Kiki has stored its id.

use std::collections::BTreeSet;

use kiki_wit::tracker;

use crate::{Failure, failure::CouldNot};

/// Those of these issues that were hidden, deleted or made private since Kiki stored their ids.
pub fn out_of_sight(ids: impl IntoIterator<Item = String>) -> Result<BTreeSet<String>, Failure> {
    let mut ids: BTreeSet<String> = ids.into_iter().filter(|id| !id.is_empty()).collect();
    if !ids.is_empty() {
        let visible =
            tracker::visible(&Vec::from_iter(ids.iter().cloned())).could_not("read an issue")?;
        for id in &visible {
            ids.remove(id);
        }
    }
    Ok(ids)
}
