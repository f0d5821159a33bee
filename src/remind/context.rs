//! What one agent has been sent, and whether it can still see it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::fulltext::Work;
use super::guidance::{Guidance, Key, Kind};
use crate::agent::transcript::Transcript;
use crate::state::memory::Record;

/// Guidance is in use for this many prompts after the last that called for it.
const IN_USE_TURNS: u32 = 5;
const MAX_IN_USE: usize = 24;
const MAX_SENT: usize = 500;

#[derive(Debug, Serialize, Deserialize)]
struct Sent {
    version: u64,
    /// The transcript's length and the context's fill at the time.
    offset: u64,
    fill: usize,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Context {
    sent: Vec<Sent>,
    /// With the turn that last called for each, the latest last.
    in_use: Vec<(Key, u32)>,
    /// Lost from the context while in use, and to be sent at the next chance.
    pub pending: Vec<Key>,
    /// The version of the digest that was sent.
    pub digest: Option<u64>,
    turn: u32,
    /// Since the standing rules were last sent.
    pub tool_calls: usize,
    /// How much of the transcript has been searched for rewinds.
    searched: u64,
    pub compacts_at: Option<usize>,
    /// SessionStart has answered the latest compaction.
    pub refilled: bool,
    pub work: Work,
    /// The version of the catalog that the turn started with.
    pub catalog: u64,
    /// The folders of the other stores whose files it has touched, the latest last.
    pub packages: Vec<PathBuf>,
}

impl Record for Context {
    const NAME: &str = "context";
}

impl Context {
    /// Of an agent that has been sent nothing yet.
    pub fn starting_at(transcript: &Transcript) -> Self {
        Self {
            searched: transcript.length,
            ..Self::default()
        }
    }

    pub fn holds(&self, guidance: &Guidance) -> bool {
        let version = guidance.versions.first();
        self.sent.iter().any(|sent| Some(&sent.version) == version)
    }

    pub fn is_empty(&self) -> bool {
        self.sent.is_empty()
    }

    pub fn mark_sent(&mut self, version: u64, offset: u64, fill: Option<usize>) {
        self.sent.retain(|sent| sent.version != version);
        self.sent.push(Sent {
            version,
            offset,
            fill: fill.unwrap_or(0),
        });
        self.sent.drain(..self.sent.len().saturating_sub(MAX_SENT));
    }

    pub fn begin_turn(&mut self) {
        self.turn += 1;
        self.tool_calls = 0;
        self.refilled = false;
        self.in_use
            .retain(|(_, turn)| turn + IN_USE_TURNS >= self.turn);
    }

    /// Returns whether this is the turn's first call for it.
    pub fn mark_in_use(&mut self, key: &Key) -> bool {
        let first = !self
            .in_use
            .iter()
            .any(|(own, turn)| own == key && *turn == self.turn);
        self.in_use.retain(|(own, _)| own != key);
        self.in_use.push((key.clone(), self.turn));
        self.in_use
            .drain(..self.in_use.len().saturating_sub(MAX_IN_USE));
        first
    }

    /// Compaction drops every earlier reminder.
    pub fn compacted(&mut self) {
        self.sent.clear();
        self.tool_calls = 0;
        let in_use = self.in_use.iter().rev().map(|(key, _)| key.clone());
        self.pending = [Key::new(Kind::Digest, "")]
            .into_iter()
            .chain(in_use)
            .collect();
    }

    /// Forgets what was sent `distance` or more tokens ago.
    pub fn forget_distant(&mut self, fill: usize, distance: usize) {
        self.forget(|sent| distance > 0 && fill.saturating_sub(sent.fill) >= distance);
    }

    /// Forgets what was sent once the context had `fill` tokens: a resume went back to there.
    pub fn forget_from(&mut self, fill: usize) {
        self.forget(|sent| sent.fill >= fill);
    }

    /// Forgets what a rewind has removed. The transcript shows one only after the next prompt, so
    /// what that prompt called for is pending.
    pub fn notice_rewinds(&mut self, transcript: &Transcript) {
        let since = std::mem::replace(&mut self.searched, transcript.length);
        if self.sent.is_empty() {
            return;
        }
        for span in transcript.abandoned_since(since) {
            self.forget(|sent| span.contains(&sent.offset));
            let wanted = self.in_use.iter().filter(|(_, turn)| *turn == self.turn);
            self.pending.extend(wanted.map(|(key, _)| key.clone()));
        }
    }

    fn forget(&mut self, is_gone: impl Fn(&Sent) -> bool) {
        if self
            .sent
            .iter()
            .any(|sent| is_gone(sent) && Some(sent.version) == self.digest)
        {
            self.pending.push(Key::new(Kind::Digest, ""));
        }
        self.sent.retain(|sent| !is_gone(sent));
    }
}
