/// How sure the finder is that a sentence states a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    None,
    /// It has the form of a rule, and most sentences of its kind are not one.
    Weak,
    Strong,
}

impl Strength {
    pub fn of(has_form: bool, is_doubtful: bool) -> Self {
        match (has_form, is_doubtful) {
            (false, _) => Self::None,
            (true, true) => Self::Weak,
            (true, false) => Self::Strong,
        }
    }
}
