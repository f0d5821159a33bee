//! What `audit` and `check` report.

use serde::{Deserialize, Serialize};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    #[value(alias = "suggestion")]
    Advice,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// The check's name, such as `stale-path`.
    pub check: String,
    /// Relative to the project's root, with forward slashes.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// The token at fault, as written.
    pub subject: String,
    pub message: String,
    pub severity: Severity,
    /// The `[TAG]` or decision id that was broken.
    pub rule: Option<String>,
    /// What to do about it.
    pub remedy: Option<String>,
}
