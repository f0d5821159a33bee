//! The checks that a rule may make. `guard/rules/` has a file for each.

use serde::{Deserialize, Serialize};

use super::{Key, TextPattern};

/// One command, and its line in the rules file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clause {
    pub value: String,
    pub line: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limit {
    pub count: usize,
    pub glob: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    /// `type(scope)!: summary`, as Conventional Commits has it.
    Conventional,
    Matching(TextPattern),
}

/// A rule has one check for each command or regex. The globs of a repeated key make one list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Check {
    Forbid(Clause),
    ForbidTool(Vec<String>),
    Before(Clause),
    After(Vec<String>),
    AlsoChange(Vec<String>),
    ForbidText(TextPattern),
    ForbidCode(TextPattern),
    RequireText(TextPattern),
    MaxLines(usize),
    Protect(Vec<String>),
    Freeze(Vec<String>),
    /// With no globs, no file may be created.
    NewFiles(Vec<String>),
    Limit(Limit),
    ForbidRead(Vec<String>),
    Subject(Subject),
    RequireMessage(TextPattern),
    ForbidMessage(TextPattern),
}

pub(super) const CONVENTIONAL: &str = "conventional";
pub(super) const NO_FILES: &str = "none";

impl Check {
    pub fn key(&self) -> Key {
        match self {
            Self::Forbid(_) => Key::Forbid,
            Self::ForbidTool(_) => Key::ForbidTool,
            Self::Before(_) => Key::Before,
            Self::After(_) => Key::After,
            Self::AlsoChange(_) => Key::AlsoChange,
            Self::ForbidText(_) => Key::ForbidText,
            Self::ForbidCode(_) => Key::ForbidCode,
            Self::RequireText(_) => Key::RequireText,
            Self::MaxLines(_) => Key::MaxLines,
            Self::Protect(_) => Key::Protect,
            Self::Freeze(_) => Key::Freeze,
            Self::NewFiles(_) => Key::NewFiles,
            Self::Limit(_) => Key::Limit,
            Self::ForbidRead(_) => Key::ForbidRead,
            Self::Subject(_) => Key::Subject,
            Self::RequireMessage(_) => Key::RequireMessage,
            Self::ForbidMessage(_) => Key::ForbidMessage,
        }
    }

    /// Its value as the rules file has it.
    pub fn value(&self) -> String {
        match self {
            Self::Forbid(command) | Self::Before(command) => command.value.clone(),
            Self::NewFiles(globs) if globs.is_empty() => NO_FILES.into(),
            Self::ForbidTool(globs)
            | Self::After(globs)
            | Self::AlsoChange(globs)
            | Self::Protect(globs)
            | Self::Freeze(globs)
            | Self::NewFiles(globs)
            | Self::ForbidRead(globs) => globs.join(", "),
            Self::ForbidText(pattern)
            | Self::ForbidCode(pattern)
            | Self::RequireText(pattern)
            | Self::Subject(Subject::Matching(pattern))
            | Self::RequireMessage(pattern)
            | Self::ForbidMessage(pattern) => pattern.value.clone(),
            Self::Subject(Subject::Conventional) => CONVENTIONAL.into(),
            Self::MaxLines(count) => count.to_string(),
            Self::Limit(limit) => format!("{} {}", limit.count, limit.glob),
        }
    }

    /// It judges what a change writes in a file.
    pub fn reads_text(&self) -> bool {
        use Key::{ForbidCode, ForbidText, MaxLines, RequireText};
        matches!(self.key(), ForbidText | ForbidCode | RequireText | MaxLines)
    }

    /// It judges a change by where it is made.
    pub fn judges_paths(&self) -> bool {
        matches!(self.key(), Key::Protect | Key::Freeze | Key::NewFiles)
    }

    pub fn reads_messages(&self) -> bool {
        matches!(
            self.key(),
            Key::Subject | Key::RequireMessage | Key::ForbidMessage
        )
    }

    pub fn command(&self) -> Option<&Clause> {
        match self {
            Self::Forbid(command) | Self::Before(command) => Some(command),
            _ => None,
        }
    }

    pub fn pattern(&self) -> Option<&TextPattern> {
        match self {
            Self::ForbidText(pattern)
            | Self::ForbidCode(pattern)
            | Self::RequireText(pattern)
            | Self::Subject(Subject::Matching(pattern))
            | Self::RequireMessage(pattern)
            | Self::ForbidMessage(pattern) => Some(pattern),
            _ => None,
        }
    }

    pub fn globs(&self) -> &[String] {
        match self {
            Self::ForbidTool(globs)
            | Self::After(globs)
            | Self::AlsoChange(globs)
            | Self::Protect(globs)
            | Self::Freeze(globs)
            | Self::NewFiles(globs)
            | Self::ForbidRead(globs) => globs,
            Self::Limit(limit) => std::slice::from_ref(&limit.glob),
            _ => &[],
        }
    }
}
