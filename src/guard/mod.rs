//! The guard: whether a tool call, a commit or a tree breaks a rule or a decision.
//!
//! A `Call` becomes commands (`line`) and file changes (`change`). `rulebook` finds the stores of the
//! folders that those touch, and `engine` puts them before the standing rules' checks (`rules`) and what
//! decisions turned down (`rejected`). `levels` settles what then happens. `tracking` and `unseen`
//! follow what has run, and `check` does the same work on a diff.

mod allow;
pub mod authoring;
mod call;
pub mod change;
mod changed;
pub mod check;
mod diff;
pub mod edits;
mod engine;
pub mod exceptions;
pub mod levels;
pub mod line;
mod message;
mod moves;
pub mod past;
mod places;
pub mod proof;
mod rejected;
pub mod rulebook;
mod rules;
pub mod sight;
mod snapshot;
mod sweep;
mod tracking;
pub mod trial;
pub mod unseen;
mod violation;
pub mod weakening;
mod writes;

pub use self::call::Call;
pub use self::engine::{Guard, Verdict};
pub use self::rejected::{Reading, is_library, package_named_by, uses_in_tree};
pub use self::rulebook::{Guards, Rulebooks};
pub use self::rules::progress::Progress;
pub use self::tracking::unfinished;
pub use self::violation::{Check, Violation};
use crate::agent::action::ToolCall;
use crate::store::Store;

/// Judges one tool call as the first of a conversation. It reads no state and writes none.
pub fn judge(store: &Store, call: &ToolCall) -> Verdict {
    let call = Call::new(&store.project, call);
    let books = Rulebooks::gather(store, None, call.folders());
    books.guards().judge(&call, &Progress::default)
}
