//! Keeps the Decisions & Learnings log, which `learnings` reads.
//!
//! `lint` and `capture` serve hooks. `add`, `retire`, `archive` and `plan` are the commands of a
//! `Logbook`: each works out new text with `edit` and `splice`, and `rewrite` puts it on disk.

mod add;
mod archive;
pub mod capture;
mod correction;
pub mod edit;
pub mod lint;
mod logbook;
pub mod plan;
mod privacy;
mod retire;
mod rewrite;
mod splice;

pub use self::add::{Added, Draft};
pub use self::archive::Move;
pub use self::logbook::{Choice, Logbook};
pub use self::retire::{Reversal, Selector};
pub use self::rewrite::Rewrites;
