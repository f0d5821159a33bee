//! What the user typed in this project, read from Claude Code's transcripts and never stored.

mod commands;
mod folders;
mod lines;
pub mod typed;

use std::fs::File;
use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use self::commands::{RanCommand, recent_commands};
pub use self::folders::folder_of;
use self::folders::{Places, Transcript};
use super::transcript::record::Record;
use crate::store::Project;
use crate::sys;

/// Only the newest prompts are kept, up to both limits, which bounds the memory and the matching.
pub const MAX_PROMPTS: usize = 20_000;
const MAX_TEXT_BYTES: usize = 4 << 20;
const FILES_AT_ONCE: usize = 4;

#[derive(Debug, Clone)]
pub struct Prompt {
    /// Whole sentences with their secrets redacted, one a line.
    pub text: String,
    pub conversation: usize,
    pub date: Option<NaiveDate>,
    /// A fork copies its parent's records, ids and all.
    id: Option<u64>,
}

#[derive(Debug, Default)]
pub struct History {
    /// The newest first.
    pub prompts: Vec<Prompt>,
    pub conversations: usize,
    /// Runs of `claude -p` with a single prompt, which are taken to be a script's.
    pub scripted_runs: usize,
    /// Older prompts were left out.
    pub truncated: bool,
    pub unreadable: Vec<PathBuf>,
}

/// The transcripts of a project and of its other work trees.
pub struct Transcripts {
    places: Places,
    files: Vec<Transcript>,
}

#[derive(Default)]
struct Conversation {
    /// The oldest first.
    prompts: std::collections::VecDeque<Prompt>,
    bytes: usize,
    truncated: bool,
    messages: usize,
    headless: bool,
}

impl Transcripts {
    pub fn of(project: &Project) -> Self {
        let places = Places::of(project);
        Self {
            files: places.transcripts(),
            places,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }

    /// `progress` is told of each number of bytes read.
    pub fn read(&self, progress: impl Fn(u64) + Sync) -> History {
        let mut history = History::default();
        let (mut seen, mut bytes) = (FxHashSet::default(), 0);
        for batch in self.files.chunks(FILES_AT_ONCE) {
            let read = batch
                .par_iter()
                .map(|file| (file, self.conversation(&file.path, &progress)));
            for (file, conversation) in read.collect::<Vec<_>>() {
                let Ok(conversation) = conversation else {
                    history.unreadable.push(file.path.clone());
                    continue;
                };
                if conversation.headless && conversation.messages == 1 {
                    history.scripted_runs += 1;
                    continue;
                }
                history.truncated |= conversation.truncated;
                let (number, before) = (history.conversations, history.prompts.len());
                let fresh = conversation
                    .prompts
                    .into_iter()
                    .rev()
                    .filter(|prompt| prompt.id.is_none_or(|id| seen.insert(id)));
                for prompt in fresh {
                    bytes += prompt.text.len();
                    if history.prompts.len() == MAX_PROMPTS || bytes > MAX_TEXT_BYTES {
                        history.truncated = true;
                        return history;
                    }
                    history.conversations += usize::from(history.prompts.len() == before);
                    history.prompts.push(Prompt {
                        conversation: number,
                        ..prompt
                    });
                }
            }
        }
        history
    }

    fn conversation(&self, path: &Path, progress: &impl Fn(u64)) -> std::io::Result<Conversation> {
        let mut conversation = Conversation::default();
        let mut placed = false;
        lines::each(File::open(path)?, progress, |line| {
            let Some(record) = Record::parse_users(line) else {
                return true;
            };
            // A folder's name is lossy: `shop-api` and `shop/api` share one.
            if !std::mem::replace(&mut placed, true)
                && record
                    .cwd
                    .as_ref()
                    .is_some_and(|cwd| !self.places.hold(cwd))
            {
                return false;
            }
            conversation.add(&record);
            true
        })?;
        Ok(conversation)
    }
}

impl Conversation {
    fn add(&mut self, record: &Record) {
        let Some(message) = record.message() else {
            return;
        };
        self.messages += 1;
        self.headless = record.is_headless();
        let text = typed::sentences(&message).join("\n");
        if text.is_empty() {
            return;
        }
        self.bytes += text.len();
        self.prompts.push_back(Prompt {
            text,
            conversation: 0,
            date: record
                .timestamp
                .as_ref()
                .and_then(|time| time.get(..10)?.parse().ok()),
            id: record.uuid.as_ref().map(sys::hash),
        });
        while self.prompts.len() > MAX_PROMPTS || self.bytes > MAX_TEXT_BYTES {
            self.bytes -= self
                .prompts
                .pop_front()
                .map_or(0, |oldest| oldest.text.len());
            self.truncated = true;
        }
    }
}
