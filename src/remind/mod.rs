//! Chooses the guidance that the model needs now, and words it.

mod archive;
pub mod budget;
mod catalog;
mod context;
mod digest;
mod excerpt;
pub mod fulltext;
mod guidance;
mod inventory;
pub mod keywords;
pub mod lexicon;
mod library;
pub mod model;
mod packing;
pub mod prompt;
mod reminder;
mod step;
mod subagent;
mod term;
pub mod topics;
mod triggers;
pub mod words;

pub use self::catalog::Catalog;
pub use self::context::Context;
pub use self::guidance::{Cause, Guidance, Key, Kind};
pub use self::inventory::{Listed, Occasion, inventory};
pub use self::library::{Library, packages};
pub use self::reminder::{Reminded, Reminder, Start, rehearse};
pub use self::step::Step;
pub use self::subagent::{Task, Tasks};
pub use self::topics::{Match, opt_out, topics};
pub use self::triggers::sendable;
pub use crate::agent::transcript::Transcript;
use crate::learnings::archives::Archives;
use crate::store::Store;

/// Whether there is anything to remind anyone of. If not, no state may be created.
pub fn has_guidance(store: &Store) -> bool {
    store.exists() || !Archives::of(&store.project.root).files.is_empty()
}
