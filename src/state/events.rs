//! The event log: one file a day (UTC), one tab-separated line an event.
//!
//! A line is `time, conversation, kind, subject, score, tokens, id`, and a closing `;` that shows it
//! was written whole. Each hook call appends its lines in one write, so calls never interleave.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::fs::OpenOptions;
use std::io::Write as _;
use std::path::PathBuf;

use super::State;
use crate::sys::text::flat;
use crate::sys::{self, clock, paths};

pub(super) const AREA: &str = "events";
pub const RETENTION_DAYS: i64 = 90;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A conversation started, resumed or was compacted.
    Start,
    /// The user typed a prompt. `tokens` is what sending the whole store would have cost.
    Prompt,
    /// A prompt or file called for the subject, with this `score`, whether or not it was then sent.
    Match,
    /// The subject went to the model, at this cost in `tokens`.
    Send,
    /// The subject was called for but did not fit the budget.
    LeftOut,
    /// A tool call broke the subject.
    Violation,
    /// A call that `confirm` had stopped was retried, and ran.
    Override,
    /// A tool call bore on the subject and kept to it.
    Held,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    None,
    /// Its id is `Rule::label`. The standing rules as a whole have an empty id.
    Rule,
    Domain,
    Decision,
    Command,
    Digest,
    Archive,
    Audit,
}

const KINDS: [(Kind, &str); 8] = [
    (Kind::Start, "start"),
    (Kind::Prompt, "prompt"),
    (Kind::Match, "match"),
    (Kind::Send, "send"),
    (Kind::LeftOut, "left-out"),
    (Kind::Violation, "violation"),
    (Kind::Override, "override"),
    (Kind::Held, "held"),
];

const SUBJECTS: [(Subject, &str); 8] = [
    (Subject::None, "-"),
    (Subject::Rule, "rule"),
    (Subject::Domain, "domain"),
    (Subject::Decision, "decision"),
    (Subject::Command, "command"),
    (Subject::Digest, "digest"),
    (Subject::Archive, "archive"),
    (Subject::Audit, "audit"),
];

impl Subject {
    pub fn name(self) -> &'static str {
        SUBJECTS[self as usize].1
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event<'a> {
    pub kind: Kind,
    pub subject: Subject,
    pub id: Cow<'a, str>,
    /// The strength of a match, from 0 to 100.
    pub score: u32,
    pub tokens: usize,
}

impl Event<'static> {
    pub fn new(kind: Kind, subject: Subject, id: impl Into<String>) -> Self {
        Self {
            kind,
            subject,
            id: Cow::Owned(id.into()),
            score: 0,
            tokens: 0,
        }
    }
}

/// An event as read back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Logged<'a> {
    /// Seconds since 1970.
    pub time: i64,
    /// A hash of the session id.
    pub conversation: u64,
    pub event: Event<'a>,
}

impl<'a> Logged<'a> {
    /// `None` for a line that is torn or of an unknown kind.
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut rest = line.strip_suffix("\t;")?;
        let mut field = || {
            let end = rest.bytes().position(|byte| byte == b'\t')?;
            let field = &rest[..end];
            rest = &rest[end + 1..];
            Some(field)
        };
        let (time, conversation) = (
            field()?.parse().ok()?,
            u64::from_str_radix(field()?, 16).ok()?,
        );
        let (kind, subject) = (named(&KINDS, field()?)?, named(&SUBJECTS, field()?)?);
        let (score, tokens) = (field()?.parse().ok()?, field()?.parse().ok()?);
        let event = Event {
            kind,
            subject,
            id: rest.into(),
            score,
            tokens,
        };
        (!rest.contains('\t')).then_some(Self {
            time,
            conversation,
            event,
        })
    }

    /// Adds this event's line to `lines`.
    pub fn write(&self, lines: &mut String) {
        let Event {
            kind,
            subject,
            id,
            score,
            tokens,
        } = &self.event;
        let (kind, subject) = (KINDS[*kind as usize].1, subject.name());
        let id = flat(id);
        let _ = writeln!(
            lines,
            "{}\t{:x}\t{kind}\t{subject}\t{score}\t{tokens}\t{id}\t;",
            self.time, self.conversation
        );
    }
}

fn named<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    table
        .iter()
        .find(|(_, own)| *own == name)
        .map(|(value, _)| *value)
}

impl State {
    pub fn record(&self, session: &str, events: Vec<Event<'_>>) {
        let now = clock::now();
        let mut lines = String::new();
        for event in events {
            Logged {
                time: now.timestamp(),
                conversation: sys::hash(session),
                event,
            }
            .write(&mut lines);
        }
        if !lines.is_empty()
            && let Some(path) = self.path(AREA, &format!("{}.tsv", now.date_naive()))
            && let Ok(mut file) = super::open_private(&path, OpenOptions::new().append(true))
        {
            let _ = file.write_all(lines.as_bytes());
        }
    }

    /// The log's files, the oldest first. `Logged::parse` reads their lines.
    pub fn event_files(&self) -> Vec<PathBuf> {
        let folders = self.folder().into_iter();
        let mut files: Vec<PathBuf> = folders
            .flat_map(|folder| paths::children(&folder.join(AREA)))
            .collect();
        files.sort_unstable();
        files
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_event_reads_back_and_a_torn_line_does_not() {
        for ((kind, _), (subject, _)) in KINDS.into_iter().zip(SUBJECTS) {
            let event = Event {
                score: 70,
                tokens: 12,
                ..Event::new(kind, subject, "[Ü-1]")
            };
            let logged = Logged {
                time: 1_800_000_000,
                conversation: 0xabc,
                event,
            };
            let mut line = String::new();
            logged.write(&mut line);
            assert_eq!(Logged::parse(line.trim_end()), Some(logged));
            assert_eq!(Logged::parse(&line[..line.len() - 4]), None);
        }
    }
}
