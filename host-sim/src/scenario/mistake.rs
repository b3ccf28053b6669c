//! A fault in a scenario, and where it is.

pub struct Mistake {
    pub path: String,
    pub cause: String,
}

pub type Checked = Result<(), Mistake>;

pub fn require(holds: bool, place: &str, key: &str, cause: impl std::fmt::Display) -> Checked {
    if holds {
        return Ok(());
    }
    let path = if place.is_empty() { key.into() } else { format!("{place}.{key}") };
    Err(Mistake { path, cause: cause.to_string() })
}
