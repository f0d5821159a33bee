//! What has run so far in a conversation, as `Require` needs to know it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Checked;
use super::commands::Phrase;
use crate::guard::line::Line;
use crate::state::memory::Record;
use crate::store::Project;
use crate::sys;

/// Holds hashes of a rule and one of its `Require` lines, never a command.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// Succeeded since the rule's `Before` command last ran.
    met: BTreeSet<u64>,
    /// Still to succeed since an `After` file was edited.
    pub(super) owed: BTreeSet<u64>,
}

impl Record for Progress {
    const NAME: &str = "required";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Succeeded(u64),
    /// The command that needed it has run.
    Spent(u64),
    Edited(u64),
}

impl Progress {
    pub fn has_met(&self, key: u64) -> bool {
        self.met.contains(&key)
    }

    pub fn take(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Succeeded(key) => drop((self.met.insert(*key), self.owed.remove(key))),
                Step::Spent(key) => drop(self.met.remove(key)),
                Step::Edited(key) => drop(self.owed.insert(*key)),
            }
        }
    }

    pub fn owes_anything(&self) -> bool {
        !self.owed.is_empty()
    }

    /// Each debt is raised once.
    pub fn forgive(&mut self) {
        self.owed.clear();
    }
}

impl Checked<'_> {
    /// Work trees are told apart: tests that passed in one say nothing of another.
    pub(super) fn key(&self, project: &Project, required: &Phrase) -> u64 {
        sys::hash(format!(
            "{}\0{}\0{}",
            project.root.display(),
            self.rule.label(),
            required.typed
        ))
    }

    pub(super) fn each(&self, project: &Project, step: fn(u64) -> Step) -> Vec<Step> {
        self.require()
            .iter()
            .map(|required| step(self.key(project, required)))
            .collect()
    }

    /// Whether the line's text could hold a command whose running is to be noted.
    pub fn may_note(&self, line: &str) -> bool {
        self.require()
            .iter()
            .chain(self.before())
            .any(|phrase| phrase.may_be_in(line))
    }

    /// What the command at `index` of a line that has run means for this rule.
    pub fn steps_of_command(&self, line: &Line, index: usize, succeeded: bool) -> Vec<Step> {
        let met = self
            .require()
            .iter()
            .filter(|required| succeeded && required.ends_at(&line.script.commands, index));
        let mut steps: Vec<Step> = met
            .map(|required| Step::Succeeded(self.key(line.project, required)))
            .collect();
        if self.catches(self.before(), line, index).is_some() {
            steps.extend(self.each(line.project, Step::Spent));
        }
        steps
    }
}
