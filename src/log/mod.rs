//! The Decisions & Learnings log.
//!
//! `outline`, `parse` and `entry` read it; `lint`, `pressure` and `plan` judge it; `edit` changes
//! its text; and `Logbook` puts those changes on disk.

mod archive;
pub mod archived;
pub mod capture;
mod correction;
pub mod deeds;
mod draft;
pub mod edit;
pub mod entry;
mod fault;
pub mod lint;
mod location;
mod logbook;
mod origin;
pub mod outline;
pub mod parse;
pub mod plan;
pub mod pressure;
mod privacy;
mod promote;
pub mod quarter;
mod reversal;
mod rewrite;
mod select;
mod splice;
mod strike;

pub use self::archive::Move;
pub use self::draft::Draft;
pub use self::entry::Entry;
pub use self::logbook::{Added, Choice, Logbook};
pub use self::parse::{Log, Section, Teaser, Zone};
pub use self::quarter::Quarter;
pub use self::rewrite::{Rewrite, Rewrites};
pub use self::select::{Cited, Selector};
pub use self::strike::Reversal;
