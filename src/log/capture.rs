//! Notices when a conversation may have learnt something that the log lacks.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::lint::is_instruction_file;
use crate::agent::action::Action;
use crate::learnings::entry;
use crate::shell::effects::{self, Effect};
use crate::shell::{Command, Script};
use crate::state::memory::Record;
use crate::store::Project;
use crate::sys::{self, clock, text};

const MAX_MESSAGE_CHARS: usize = 8000;
const QUOTED_CHARS: usize = 100;
const MAX_OFFERS: usize = 200;
/// In kebab-case. A word that routine messages use too, such as "fix", is no cue.
const CUES: [&str; 18] = [
    "turns-out",
    "turned-out",
    "root-cause",
    "gotcha",
    "footgun",
    "pitfall",
    "workaround",
    "work-around",
    "the-hard-way",
    "lesson-learned",
    "lesson-learnt",
    "note-to-self",
    "the-real-cause",
    "the-real-problem",
    "silently-fails",
    "silently-ignores",
    "silently-ignored",
    "counterintuitively",
];
const WHERE_IT_GOES: &str = "What holds in every clone goes in the Decisions & Learnings log: \
    `precept log add TAG 'what' --why 'reason'`. What is true of this machine only goes in \
    CLAUDE.local.md, which stays out of git: the same command with `--local`. Routine work, and \
    whatever the code or the history already shows, is not logged.";

/// What one conversation has done.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Activity {
    edited: bool,
    committed: bool,
    logged: bool,
    logged_since_commit: bool,
    offered_at_stop: bool,
    /// Hashes of the commit messages that have been offered.
    offered: BTreeSet<u64>,
}

impl Record for Activity {
    const NAME: &str = "capture";
}

/// What a finished tool call did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    Edit,
    /// A change to an instruction file, or a recorded decision.
    Log,
    /// With its message.
    Commit(String),
}

impl Activity {
    /// Notes `event`. When `mining`, returns the offer to log a commit that reads like a gotcha.
    pub fn note(&mut self, event: &Event, mining: bool) -> Option<String> {
        match event {
            Event::Edit => self.edited = true,
            Event::Log => (self.logged, self.logged_since_commit) = (true, true),
            Event::Commit(message) => {
                self.committed = true;
                let is_covered = std::mem::take(&mut self.logged_since_commit);
                let cue = cue_in(message).filter(|_| mining && !is_covered)?;
                let is_new = self.offered.len() < MAX_OFFERS
                    && self.offered.insert(sys::hash(message.trim()));
                let subject = text::clip(message.trim().lines().next()?, QUOTED_CHARS);
                return is_new.then(|| {
                    format!(
                        "The message of the commit \"{subject}\" says \"{cue}\", so it may hold a \
                         learning that would save the next person time. {WHERE_IT_GOES}"
                    )
                });
            }
        }
        None
    }

    pub fn is_unlogged(&self) -> bool {
        self.edited && self.committed && !self.logged && !self.offered_at_stop
    }

    /// The one offer that a conversation gets at the end of a turn, if it is due.
    pub fn take_offer(&mut self) -> Option<String> {
        self.is_unlogged().then(|| {
            self.offered_at_stop = true;
            format!(
                "This conversation edited files and committed, and logged no decision or learning. \
                 {WHERE_IT_GOES} If there is nothing to log, the turn can end as it is; this is asked once."
            )
        })
    }
}

fn cue_in(message: &str) -> Option<String> {
    if sys::git::is_generated_subject(message) {
        return None;
    }
    let words = format!(
        "-{}-",
        entry::kebab_case(&text::clip(message, MAX_MESSAGE_CHARS))
    );
    let cue = CUES
        .iter()
        .find(|cue| words.contains(&format!("-{cue}-")))?;
    Some(cue.replace('-', " "))
}

/// A commit made longer ago is not this call's. It allows for a test run later in the same line.
const FRESH_SECONDS: i64 = 10 * 60;

/// A quick look, to spare most calls the reading of any setting.
pub fn may_matter(action: &Action) -> bool {
    match action {
        Action::Shell { line } => {
            line.contains("commit") || line.contains("precept") || effects::are_possible(line)
        }
        Action::Changes(_) | Action::RecordDecision => true,
        _ => false,
    }
}

/// `succeeded` is whether a command line ran to its end with status 0.
pub fn events(action: &Action, project: &Project, succeeded: bool) -> Vec<Event> {
    match action {
        Action::Shell { line } => of_line(line, project, succeeded),
        Action::Changes(edits) => edits
            .iter()
            .filter_map(|edit| change_to(project, &edit.path.to_string_lossy()))
            .collect(),
        Action::RecordDecision => vec![Event::Log],
        _ => Vec::new(),
    }
}

fn of_line(line: &str, project: &Project, succeeded: bool) -> Vec<Event> {
    let script = Script::parse(line);
    let certain: Vec<usize> = script.succeeded_with_line().filter(|_| succeeded).collect();
    let newest = std::cell::LazyCell::new(|| fresh_commit(project));
    let mut events = Vec::new();
    for (index, command) in script.commands.iter().enumerate() {
        events.extend(
            effects::of(command)
                .into_iter()
                .filter_map(|effect| match effect {
                    Effect::Write { path, .. } | Effect::Sed { path, .. } => {
                        change_to(project, path)
                    }
                    _ => None,
                }),
        );
        let arguments = command.arguments();
        match (command.program(), &arguments.leading()[..]) {
            _ if arguments.has("help h dry-run") => {}
            ("precept", ["decide", _, ..] | ["log", "add" | "strike" | "promote", ..]) => {
                events.push(Event::Log)
            }
            ("git", ["commit", ..]) => {
                let made = match typed_message(command) {
                    Some(typed) if certain.contains(&index) => Some(typed),
                    Some(typed) => newest.clone().filter(|own| subject(own) == subject(&typed)),
                    None => newest.clone(),
                };
                events.extend(made.map(Event::Commit));
            }
            _ => {}
        }
    }
    events
}

fn change_to(project: &Project, file: &str) -> Option<Event> {
    match is_instruction_file(file) {
        true => Some(Event::Log),
        false => project.relative(file).map(|_| Event::Edit),
    }
}

/// The message, when the command spells it out.
fn typed_message(command: &Command) -> Option<String> {
    let arguments = command.arguments();
    if arguments.has("F file") {
        return command.input.clone();
    }
    let paragraphs: Vec<&str> = arguments.values("m message").collect();
    let is_unknown = |paragraph: &&str| {
        (command.words.iter()).any(|word| word.unknown && word.text.ends_with(paragraph))
    };
    (!paragraphs.is_empty() && !paragraphs.iter().any(is_unknown)).then(|| paragraphs.join("\n\n"))
}

/// The message of HEAD, if it has just been committed.
fn fresh_commit(project: &Project) -> Option<String> {
    let repository = project.repository()?;
    let commit = repository.commit(repository.head()?)?;
    let age = clock::now().timestamp().saturating_sub(commit.time);
    (age < FRESH_SECONDS).then_some(commit.message)
}

fn subject(message: &str) -> Option<&str> {
    message.trim().lines().next().map(str::trim)
}
