//! A standing rule and its checks.

mod check;
mod key;
mod pattern;
mod source;
mod values;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use self::check::{Check, Clause, Limit, Subject};
pub use self::key::{Key, Value};
pub use self::pattern::{Haystack, MAX_REGEX_BYTES, TextPattern};
pub use self::source::{Quote, Source};
pub use self::values::code_span;
use super::enforce::Enforce;
use crate::sys::glob;

/// When a rule's line is sent to the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remind {
    Always,
    /// When a file in the rule's `Paths` is touched.
    Paths,
    Never,
}

/// What `For` names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Audience {
    Commit,
    PullRequest,
    /// The rule holds the agent's calls alone: a diff or a commit, which anyone may have made, is not judged by it.
    Agent,
}

/// Build one with `set`, which reads a value as the rules file does, or fill in the fields.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rule {
    /// Without its brackets. Free text in the rules file is a rule with no tag.
    pub tag: Option<String>,
    pub text: String,
    pub why: String,
    pub source: Option<Source>,
    pub checks: Vec<Check>,
    pub except: Vec<Clause>,
    pub require: Vec<Clause>,
    /// If there are any, a call must match one.
    pub matching: Vec<TextPattern>,
    pub if_changed: Vec<String>,
    pub audiences: Vec<Audience>,
    pub paths: Vec<String>,
    pub branches: Vec<String>,
    pub enforce: Option<Enforce>,
    pub remind: Option<Remind>,
    pub file: PathBuf,
    pub line: usize,
}

impl Rule {
    /// What reasons, findings and the event log call it: `[TAG]`, or else its place.
    pub fn label(&self) -> String {
        match (&self.tag, self.source.as_ref().and_then(Source::known)) {
            (Some(tag), _) => format!("[{tag}]"),
            (None, Some(quote)) => format!("[{}:{}]", quote.file, quote.line),
            (None, None) => format!("[{}:{}]", super::RULES, self.line),
        }
    }

    /// What tells it from other rules: its tag, or else its text, whatever the case and spacing.
    pub fn name(&self) -> String {
        let words = self.tag.as_ref().unwrap_or(&self.text).split_whitespace();
        words.collect::<String>().to_uppercase()
    }

    /// The level as stated. A violation of an orphaned rule only warns.
    pub fn enforcement(&self) -> Enforce {
        self.enforce.unwrap_or(Enforce::Deny)
    }

    /// A rule with a `Source` is not sent, since the model has that sentence already.
    pub fn reminding(&self) -> Remind {
        self.remind.unwrap_or(match self.source {
            Some(_) => Remind::Never,
            None => Remind::Always,
        })
    }

    /// The sentence that the rule enforces, read from its file now.
    pub fn quote(&self) -> Option<Quote> {
        let root = self.file.parent().and_then(Path::parent);
        self.source.as_ref()?.find(root.unwrap_or(Path::new("")))
    }

    /// What a stop says of the rule, and how hard it is: one whose sentence is gone only warns.
    pub fn statement(&self) -> (String, Enforce) {
        let Some(source) = &self.source else {
            return (self.text.clone(), self.enforcement());
        };
        let Some(quote) = self.quote() else {
            let text = format!(
                "{} (It only warns: {} no longer says this.)",
                self.text, source.file
            );
            return (text, self.enforcement().min(Enforce::Warn));
        };
        let said = format!("{}:{} says: \"{}\"", quote.file, quote.line, quote.sentence);
        match quote.sentence.contains(&self.text) {
            // The label of a rule that was read on sight is its place.
            _ if source.known().is_some() => {
                (format!("\"{}\"", quote.sentence), self.enforcement())
            }
            true => (said, self.enforcement()),
            false => (format!("{} {said}", self.text), self.enforcement()),
        }
    }

    /// It has a `Source`, whose phrase is gone from the file.
    pub fn is_orphaned(&self) -> bool {
        self.source.is_some() && self.quote().is_none()
    }

    pub fn is_for(&self, audience: Audience) -> bool {
        self.audiences.contains(&audience)
            || audience == Audience::Commit && !self.audiences.contains(&Audience::PullRequest)
    }

    pub fn has(&self, key: Key) -> bool {
        self.checks.iter().any(|check| check.key() == key)
    }

    /// The commands of `Forbid` or `Before`.
    pub fn commands(&self, key: Key) -> impl Iterator<Item = &Clause> {
        let checks = self.checks.iter().filter(move |check| check.key() == key);
        checks.filter_map(Check::command)
    }

    /// The globs of a check such as `Protect` or `After`. Empty if the rule has no such check.
    pub fn globs(&self, key: Key) -> &[String] {
        let check = self.checks.iter().find(|check| check.key() == key);
        check.map_or(&[], Check::globs)
    }

    /// Whether `Paths` covers `path`, which is relative to the project's root.
    pub fn covers_path(&self, path: &str) -> bool {
        glob::selects_path(&self.paths, path)
    }

    /// Whether `Branches` covers the branch, which is looked up only if the rule has that key.
    pub fn covers_branch(&self, branch: impl FnOnce() -> Option<String>) -> bool {
        self.branches.is_empty()
            || glob::selects_name(&self.branches, &branch().unwrap_or_default())
    }
}
