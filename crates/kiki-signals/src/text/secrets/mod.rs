//! Kiki's one scrubber of tokens, keys and passwords.
//!
//! [`without_secrets`] takes out what it recognises, which is enough for text that stays among
//! those who could read it anyway. Text that others will read must also pass [`Screen`] and
//! [`without_odd_words`], which let through only what they know to be harmless.

mod mask;
mod names;
mod screen;
mod shapes;
mod vocabulary;

pub use mask::{without_secrets, without_secrets_and};
pub use screen::{Screen, without_odd_words};
pub use shapes::certain_secrets;
pub use vocabulary::is_function_word;
