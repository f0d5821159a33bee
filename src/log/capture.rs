//! Notices when a conversation may have learnt something that the log lacks.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::entry;
use crate::state::memory::Record;
use crate::sys::{self, text};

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

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Deed {
    Edit,
    /// A change to an instruction file, or a recorded decision.
    Log,
    /// With its message.
    Commit(String),
}

impl Activity {
    /// Notes `deed`. When `mining`, returns the offer to log a commit that reads like a gotcha.
    pub fn note(&mut self, deed: &Deed, mining: bool) -> Option<String> {
        match deed {
            Deed::Edit => self.edited = true,
            Deed::Log => (self.logged, self.logged_since_commit) = (true, true),
            Deed::Commit(message) => {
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
    // These are git's words, or an earlier commit's.
    if ["Revert ", "Merge ", "fixup!", "squash!"]
        .iter()
        .any(|own| message.starts_with(own))
    {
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
