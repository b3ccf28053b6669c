//! An issue can turn private after Kiki has stored its id or written its name into a sentence.

use std::collections::BTreeSet;

use kiki_core::text::{identifiers, without_identifiers};
use kiki_wit::tracker;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    Failure,
    exchange::{Answer, reply},
    failure::Attempt,
};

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

/// Takes out of stored sentences the names of issues that have gone out of sight since.
pub fn conceal<'a>(texts: impl IntoIterator<Item = &'a mut String>) -> Result<(), Failure> {
    let texts = Vec::from_iter(texts);
    let named: BTreeSet<_> =
        texts.iter().flat_map(|it| identifiers(it)).map(String::from).collect();
    if !named.is_empty() {
        let hidden = tracker::concealed(&Vec::from_iter(named)).could_not("read an issue")?;
        texts.into_iter().for_each(|text| *text = without_identifiers(text, &hidden));
    }
    Ok(())
}

/// A route's answer, with every sentence in it passed through [`conceal`].
pub fn concealed_reply(body: &impl Serialize) -> Answer {
    let mut body = json!(body);
    conceal(texts(&mut body))?;
    reply(200, &body)
}

fn texts(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter_mut().flat_map(texts).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(texts).collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
    }
}
