//! Telling of incidents at one address, which takes posts and can neither edit nor answer them.

mod bulletin;
mod forms;
mod outbox;
mod receiver;

pub use bulletin::{Bulletin, Source};
pub use forms::post;
pub use outbox::WebhookOutbox;
pub use receiver::checks;
