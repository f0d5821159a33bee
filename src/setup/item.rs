//! What `init`, `add` and `import` report: each thing that they came across, and what became of it.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Pack,
    Domain,
    /// A domain's entry in the manifest.
    Trigger,
    Rule,
    Command,
    Decision,
    /// A file that was to be imported.
    File,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Added,
    /// Added as a decision that has no effect until it is accepted.
    Proposed,
    /// Replaced by a pack's newer version.
    Updated,
    /// Taken out, since its pack no longer has it.
    Removed,
    /// It was changed both in the store and in its pack, and was left as it is.
    Conflict,
    /// It was there already, and was left as it is.
    Kept,
    Skipped,
}

#[derive(Debug, Serialize)]
pub struct Item {
    pub effect: Effect,
    pub kind: Kind,
    pub name: String,
    /// As it is shown to people.
    pub file: String,
    /// A decision's id, once it has one.
    pub id: Option<String>,
    pub note: Option<String>,
}

impl Item {}
