//! Chooses the guidance that the model needs now, and words it.

mod archive;
pub mod budget;
mod catalog;
mod context;
mod digest;
mod guidance;
mod inventory;
pub mod lexicon;
mod matcher;
mod packing;
pub mod prompt;
mod reminder;
mod triggers;
pub mod words;

pub use self::catalog::{Catalog, Match, opt_out, topics};
pub use self::context::Context;
pub use self::guidance::{Guidance, Key, Kind};
pub use self::inventory::{Listed, Occasion, inventory};
pub use self::matcher::Cause;
pub use self::reminder::{Reminded, Reminder, Start};
pub use self::triggers::sendable;
pub use crate::agent::transcript::Transcript;
use crate::learnings::archives::Archives;
use crate::store::Store;

/// Whether there is anything to remind anyone of. If not, no state may be created.
pub fn has_guidance(store: &Store) -> bool {
    store.exists() || !Archives::of(&store.project.root).files.is_empty()
}
