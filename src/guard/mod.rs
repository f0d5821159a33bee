//! The guard: whether a tool call, a commit or a tree breaks a rule or a decision.
//!
//! A call becomes commands (`shell`, `line`) and file changes (`edits`, `change`). `rules` puts those
//! before the standing rules' checks. `rejected` looks in them for what decisions turned down, with
//! `source`, `manifests` and `installs` to say what they use. `levels` settles what then happens.

mod allow;
pub mod authoring;
pub mod change;
pub mod diff;
pub mod edits;
mod engine;
pub mod levels;
pub mod line;
mod message;
pub mod past;
mod places;
pub mod proof;
mod rejected;
mod rules;
pub mod sight;
mod sweep;
mod tracking;
mod violation;
mod weakening;

pub use self::engine::{Guard, Verdict};
pub use self::rejected::{Reading, package_named_by, uses_in_tree};
pub use self::rules::progress::Progress;
pub use self::violation::{Check, Violation};
use crate::agent::action::ToolCall;
use crate::store::Store;

/// Judges one tool call as the first of a conversation. It reads no state and writes none.
pub fn judge(store: &Store, call: &ToolCall) -> Verdict {
    Guard::new(store).judge(call, &Progress::default)
}
