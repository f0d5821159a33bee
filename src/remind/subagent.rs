//! Carries what a task calls for from the call that gives it to the start of its subagent, which
//! is not told the task.

use serde::{Deserialize, Serialize};

use super::fulltext::Work;
use super::library::Library;
use super::step::Step;
use super::topics::{self, Match};
use crate::state::memory::Record;
use crate::sys::clock;

/// A subagent that has not started by then was refused.
const PATIENCE_SECONDS: i64 = 120;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Task {
    pub(super) matches: Vec<Match>,
    pub(super) work: Work,
}

impl Task {
    pub fn of(library: &Library<'_>, text: &str) -> Self {
        let (store, mut work) = (library.store, Work::default());
        let step = Step::of_task(&store.project, text);
        let mut matches = topics::of_step(store, library.catalog(), &step, &mut work);
        matches.retain(|found| found.chosen);
        // They hold words of the task.
        matches.iter_mut().for_each(|found| found.causes.clear());
        Self { matches, work }
    }
}

/// Tasks that were given together. Nothing tells their subagents apart, so each gets what any calls for.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tasks {
    joined: Task,
    waiting: usize,
    given_at: i64,
}

impl Record for Tasks {
    const NAME: &str = "tasks";
}

impl Tasks {
    pub fn add(&mut self, task: Task) {
        let now = clock::now().timestamp();
        if self.waiting == 0 || now - self.given_at > PATIENCE_SECONDS {
            (self.joined, self.waiting) = (task, 0);
        } else {
            topics::merge(&mut self.joined.matches, task.matches);
            self.joined.work = Work::default();
        }
        (self.waiting, self.given_at) = (self.waiting + 1, now);
    }

    /// For a subagent that starts now.
    pub fn take(&mut self) -> Task {
        self.waiting = self.waiting.saturating_sub(1);
        match self.waiting {
            0 => std::mem::take(&mut self.joined),
            _ => self.joined.clone(),
        }
    }
}
