//! A broken rule or decision, and how it is put to the model and to people.

use std::fmt::Write;

use crate::state::events::Subject;
use crate::store::rule::Key;
use crate::store::{Decision, Enforce, Rule};
use crate::sys::finding::{Finding, Severity};
use crate::sys::text::{self, clip};
use crate::sys::{self, secrets};

const MAX_SUBJECT_CHARS: usize = 120;
/// A secret is looked for in this much of a line.
const MAX_SEARCHED_BYTES: usize = 4096;
const MAX_QUOTED_CHARS: usize = 600;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Check {
    Rejected,
    /// The check that a rule states with this key.
    Rule(Key),
    /// The call would remove or loosen a `deny` or `ask` check.
    Weakens,
}

impl Check {
    pub fn name(self) -> String {
        match self {
            Self::Rejected => "rejected-option".into(),
            Self::Rule(key) => key.flag(),
            Self::Weakens => "weakens-check".into(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Violation {
    pub check: Check,
    /// The decision's id or the rule's `[TAG]`.
    pub id: String,
    pub kind: Subject,
    pub enforce: Enforce,
    /// From the project's root. Empty for a command.
    pub file: String,
    pub line: usize,
    /// The token at fault, as written.
    pub subject: String,
    /// A hash of what an override covers: the subject, or for a decision the rejected option.
    pub topic: u64,
    /// What is wrong, as a sentence.
    pub fault: String,
    /// The rule's text or the decision's title.
    pub statement: String,
    pub why: String,
    pub remedy: String,
}

impl Violation {
    pub fn of_rule(rule: &Rule, check: Check, subject: &str, fault: String) -> Self {
        let (statement, enforce) = rule.statement();
        Self {
            check,
            id: rule.label(),
            kind: Subject::Rule,
            enforce,
            file: String::new(),
            line: 1,
            subject: shown(subject),
            topic: sys::hash(subject),
            fault,
            statement: clip(&statement, MAX_QUOTED_CHARS).into_owned(),
            why: clip(&rule.why, MAX_QUOTED_CHARS).into_owned(),
            remedy: String::new(),
        }
    }

    pub fn of_decision(decision: &Decision, check: Check, subject: &str, fault: String) -> Self {
        let statement = clip(&decision.title, MAX_QUOTED_CHARS).into_owned();
        Self {
            check,
            id: decision.id.clone(),
            kind: Subject::Decision,
            enforce: decision.enforcement(),
            file: String::new(),
            line: 1,
            subject: shown(subject),
            topic: sys::hash(subject),
            fault,
            remedy: format!("follow the decision ({})", statement.trim_end_matches('.')),
            statement,
            why: clip(&decision.reason, MAX_QUOTED_CHARS).into_owned(),
        }
    }

    pub fn at(self, file: &str, line: usize) -> Self {
        Self {
            file: file.to_owned(),
            line,
            ..self
        }
    }

    pub fn instead(self, remedy: impl Into<String>) -> Self {
        Self {
            remedy: remedy.into(),
            ..self
        }
    }

    /// Gives its file another name, in what is said of it too.
    pub fn rename(&mut self, file: String) {
        if !self.is_in_text() {
            self.fault = self.fault.replacen(&self.file, &file, 1);
        }
        self.file = file;
    }

    /// Hides the subject if it is part of a secret in `line`, or may be one of the project's own kind.
    pub fn hide_secret(&mut self, line: &str) {
        let line = text::head(line, MAX_SEARCHED_BYTES);
        let overlaps = |(at, _): (usize, &str)| {
            let mut found = secrets::find(line).into_iter();
            found.any(|own| own.range.start < at + self.subject.len() && at < own.range.end)
        };
        let is_key = |word: &str| word.len() >= 16 && word.matches(char::is_numeric).count() >= 2;
        let mut words = self
            .subject
            .split(|sign: char| !sign.is_ascii_alphanumeric());
        if words.any(is_key) || line.match_indices(&self.subject).take(1).any(overlaps) {
            self.fault = self.fault.replace(&self.subject, secrets::REDACTED);
            self.subject = secrets::REDACTED.into();
        }
    }

    /// Stands for its check and topic.
    pub fn key(&self) -> u64 {
        sys::hash(format!("{}\0{}", self.id, self.topic))
    }

    /// Whether a line of a file is at fault.
    pub fn is_in_text(&self) -> bool {
        let reads_lines = matches!(
            self.check,
            Check::Rejected | Check::Rule(Key::ForbidText | Key::ForbidCode)
        );
        reads_lines && !self.file.is_empty()
    }

    /// The fault with its place.
    pub fn placed(&self) -> String {
        match self.is_in_text() {
            true => format!("{}:{}: {}", self.file, self.line, self.fault),
            false => self.fault.clone(),
        }
    }

    /// Names the tag or id, one or more faults against it, the why and what to do instead.
    pub fn reason_with(&self, faults: &str) -> String {
        let mut reason = match self.kind {
            Subject::Decision => format!("Decision {}: {}\n{faults}", self.id, self.statement),
            _ => format!("Rule {} {}\n{faults}", self.id, self.statement),
        };
        for (label, text) in [("Why", &self.why), ("Instead", &self.remedy)] {
            if !text.is_empty() {
                let _ = write!(reason, "\n{label}: {text}");
            }
        }
        reason
    }

    pub fn finding(&self) -> Finding {
        let why = if self.why.is_empty() {
            String::new()
        } else {
            format!(" Why: {}", self.why)
        };
        let statement = self.statement.trim_end_matches('.');
        let remedy = match self.check {
            Check::Rule(Key::Before | Key::Limit) => {
                format!("{statement}.{why} Instead: {}", self.remedy)
            }
            _ => format!("{statement}.{why}"),
        };
        Finding {
            check: self.check.name(),
            file: self.file.clone(),
            line: self.line,
            subject: self.subject.clone(),
            message: format!("{}: {}", self.id, self.fault),
            severity: if self.enforce == Enforce::Warn {
                Severity::Warning
            } else {
                Severity::Error
            },
            rule: Some(self.id.clone()),
            remedy: Some(remedy),
        }
    }
}

/// Text from a call, short enough to quote and with no secret in it.
pub fn shown(text: &str) -> String {
    let line = text::head(text.lines().next().unwrap_or(""), MAX_SEARCHED_BYTES);
    clip(&secrets::redact(line), MAX_SUBJECT_CHARS).into_owned()
}
