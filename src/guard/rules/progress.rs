//! What has run and what has been edited so far in a conversation, as `Require` needs to know it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::require::Visibility;
use crate::agent::action::{Outcome, Status};
use crate::state::memory::Record;
use crate::store::Project;
use crate::sys::{self, clock, paths};

/// Holds hashes of rules and required commands, never a command.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The requirements that are met.
    passed: BTreeMap<u64, Pass>,
    /// The runs that have gone to the background, each with its call. An edit makes them void.
    running: Vec<(u64, Run)>,
    /// Those whose last run failed.
    failed: BTreeSet<u64>,
    /// Those of which an `If-changed` file has been edited since their last success.
    due: BTreeSet<u64>,
    pending: BTreeSet<FollowUp>,
    /// The follow-ups for which an agent has been held since it last tried to stop of its own accord.
    raised: BTreeSet<FollowUp>,
}

impl Record for Progress {
    const NAME: &str = "progress";
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Pass {
    worktree: u64,
    time: i64,
}

/// What an agent must do before it ends its turn.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FollowUp {
    agent: u64,
    pub(super) rule: u64,
    pub(super) requirement: u64,
    /// A folder in which the rule holds.
    pub folder: PathBuf,
}

/// One run of a required command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub(super) requirement: u64,
    pub(super) worktree: u64,
    pub(super) visibility: Visibility,
}

/// Times are in nanoseconds since 1970.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    Ran(Run),
    /// Code was edited, which ends every success in that work tree.
    CodeEdited {
        worktree: u64,
        time: i64,
    },
    /// A file that a rule names was edited.
    Edited {
        requirement: u64,
        time: i64,
    },
    FollowUp {
        rule: u64,
        requirement: u64,
        folder: PathBuf,
        time: i64,
    },
}

/// Stands for "just now", which is after every success so far.
pub const NOW: i64 = i64::MAX;

/// Tests that passed in one work tree say nothing of another.
pub fn worktree(project: &Project) -> u64 {
    place(project.top())
}

pub(super) fn place(folder: &Path) -> u64 {
    sys::hash_path(&paths::real(folder))
}

impl Progress {
    pub(super) fn has_passed(&self, requirement: u64) -> bool {
        self.passed.contains_key(&requirement)
    }

    pub(super) fn has_failed(&self, requirement: u64) -> bool {
        self.failed.contains(&requirement)
    }

    pub(super) fn is_due(&self, requirement: u64) -> bool {
        self.due.contains(&requirement)
    }

    /// Whether an edit there could end a success.
    pub fn has_passes_in(&self, project: &Project) -> bool {
        let passed = self.passed.values().map(|pass| pass.worktree);
        let running = self.running.iter().map(|(_, run)| run.worktree);
        passed.chain(running).any(|own| own == worktree(project))
    }

    /// Notes the steps of one call, which ended with `outcome`.
    pub fn note_call(&mut self, agent: u64, call: u64, steps: &[Step], outcome: &Outcome) {
        for step in steps {
            match step {
                Step::Ran(run) if outcome.status == Status::Unknown => {
                    self.running
                        .retain(|(_, own)| own.requirement != run.requirement);
                    self.running.push((call, *run));
                }
                Step::Ran(run) => self.note_run(*run, outcome),
                edit => self.note_edit(agent, edit),
            }
        }
    }

    pub fn waits_for(&self, call: u64) -> bool {
        self.running.iter().any(|(own, _)| *own == call)
    }

    /// Notes how a call that went to the background has ended.
    pub fn note_end(&mut self, call: u64, outcome: &Outcome) {
        let ended = Vec::from_iter(self.running.extract_if(.., |(own, _)| *own == call));
        ended
            .into_iter()
            .for_each(|(_, run)| self.note_run(run, outcome));
    }

    fn note_run(&mut self, run: Run, outcome: &Outcome) {
        let Run {
            requirement,
            worktree,
            ..
        } = run;
        match run.visibility.has_succeeded(outcome) {
            Some(true) => {
                let time = clock::now().timestamp_nanos_opt().unwrap_or_default();
                self.passed.insert(requirement, Pass { worktree, time });
                self.failed.remove(&requirement);
                self.due.remove(&requirement);
                self.pending
                    .retain(|follow_up| follow_up.requirement != requirement);
            }
            Some(false) => {
                self.passed.remove(&requirement);
                self.failed.insert(requirement);
            }
            None => {}
        }
    }

    pub fn note_edit(&mut self, agent: u64, step: &Step) {
        match *step {
            Step::CodeEdited { worktree, time } => {
                self.passed
                    .retain(|_, pass| pass.worktree != worktree || pass.time >= time);
                self.running
                    .retain(|(_, run)| run.worktree != worktree || time != NOW);
            }
            Step::Edited { requirement, time } if !self.passed_since(requirement, time) => {
                self.passed.remove(&requirement);
                self.running
                    .retain(|(_, run)| run.requirement != requirement || time != NOW);
                self.due.insert(requirement);
            }
            Step::FollowUp {
                rule,
                requirement,
                ref folder,
                time,
            } if !self.passed_since(requirement, time) => {
                let is_same = |own: &FollowUp| {
                    (own.agent, own.rule, own.requirement) == (agent, rule, requirement)
                };
                if !self.pending.iter().any(is_same) {
                    let folder = folder.clone();
                    self.pending.insert(FollowUp {
                        agent,
                        rule,
                        requirement,
                        folder,
                    });
                }
            }
            _ => {}
        }
    }

    fn passed_since(&self, requirement: u64, time: i64) -> bool {
        let pass = self.passed.get(&requirement);
        pass.is_some_and(|pass| pass.time >= time)
    }

    /// Whether `collect` has anything to do.
    pub fn concerns(&self, agent: u64) -> bool {
        let mut follow_ups = self.pending.iter().chain(&self.raised);
        follow_ups.any(|follow_up| follow_up.agent == agent)
    }

    /// Removes the agent's follow-ups, since each is raised once. The second list has those for which
    /// it is being held already: an agent that edits whenever it is held must still get to the end.
    pub fn collect(&mut self, agent: u64, is_held: bool) -> (Vec<FollowUp>, Vec<FollowUp>) {
        self.raised
            .retain(|follow_up| is_held || follow_up.agent != agent);
        let (own, others) = std::mem::take(&mut self.pending)
            .into_iter()
            .partition(|follow_up| follow_up.agent == agent);
        self.pending = others;
        let is_new = |follow_up: &FollowUp| {
            let folder = PathBuf::new();
            self.raised.insert(FollowUp {
                folder,
                ..*follow_up
            })
        };
        own.into_iter().partition(is_new)
    }
}
