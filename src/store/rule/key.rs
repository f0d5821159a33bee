//! The keys that a rule may have. The parser, the writer and the flags of `rule add` all come from this table.

use serde::{Deserialize, Serialize};

/// What a key takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Text,
    Command,
    Regex,
    Globs,
    /// A form of the key's own, as its help shows it.
    Other(&'static str),
}

macro_rules! keys {
    ($($key:ident $name:literal, $value:expr, $help:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Key {
            $(#[doc = $help] $key,)*
        }

        impl Key {
            /// In the order in which they are written.
            pub const ALL: &[Self] = &[$(Self::$key),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$key => $name,)* }
            }

            pub fn value(self) -> Value {
                use Value::*;
                match self { $(Self::$key => $value,)* }
            }

            pub fn help(self) -> &'static str {
                match self { $(Self::$key => $help,)* }
            }
        }
    };
}

keys! {
    Why "Why", Text, "The reason, which the model is given when a call is stopped";
    Source "Source", Other("FILE \"PHRASE\""), "The sentence in an instruction file that the rule enforces";
    Paths "Paths", Globs, "The files that the rule is limited to";
    Branches "Branches", Globs, "The branches that the rule is limited to";
    Forbid "Forbid", Command, "A command that may not run";
    ForbidTool "Forbid-tool", Globs, "Tools that may not be called";
    Before "Before", Command, "A command that may run only once each Require has succeeded";
    Matching "Matching", Regex, "Narrows Forbid, Before or Forbid-tool to calls that match";
    After "After", Globs, "Files whose editing needs each Require before the turn ends";
    IfChanged "If-changed", Globs, "Require and Also-change apply only when such a file has changed";
    Require "Require", Command, "A command that Before or After needs";
    AlsoChange "Also-change", Globs, "One such file must change on the same branch";
    ForbidText "Forbid-text", Regex, "Added lines may not match";
    ForbidCode "Forbid-code", Regex, "Added code may not match; it may span lines, and sees no comments or strings";
    RequireText "Require-text", Regex, "A new file must match, and a file that matches must go on matching";
    MaxLines "Max-lines", Other("N"), "No edit may take a file past this many lines";
    Protect "Protect", Globs, "Files that may not be changed, created or removed";
    Freeze "Freeze", Globs, "Files that may not change once the default branch has them";
    NewFiles "New-files", Globs, "A file created under Paths must match; `none` allows no new file";
    Limit "Limit", Other("N GLOB"), "The most files that may match a glob, as in \"50 api/*.ts\"";
    ForbidRead "Forbid-read", Globs, "Files that may not be read";
    Except "Except", Command, "A command that may run all the same";
    Subject "Subject", Regex, "A message's first line must match; `conventional` asks for Conventional Commits";
    RequireMessage "Require-message", Regex, "Some line of a message must match";
    ForbidMessage "Forbid-message", Regex, "No line of a message may match";
    For "For", Other("WHAT"), "Which messages are checked: commit (the default) or pr; `agent` leaves the rule out of `precept check`";
    Enforce "Enforce", Other("LEVEL"), "How hard it is enforced: off, warn, confirm, ask or deny (the default)";
    Remind "Remind", Other("WHEN"), "When the rule's line is sent to the model: always, paths or never";
}

impl Key {
    /// The key that `typed` spells, in any case and with `_` or a space for `-`.
    pub fn named(typed: &str) -> Option<Self> {
        let plain = |byte: u8| match byte {
            b'_' | b' ' => b'-',
            other => other.to_ascii_lowercase(),
        };
        Self::ALL.iter().copied().find(|key| {
            key.name().len() == typed.len()
                && key.name().bytes().map(plain).eq(typed.bytes().map(plain))
        })
    }

    /// Its name as a flag, and as the name of a check in findings.
    pub fn flag(self) -> String {
        self.name().to_lowercase()
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}
