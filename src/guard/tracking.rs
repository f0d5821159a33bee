//! Follows the calls that have run, for `Require`.

use rustc_hash::FxHashSet;

use super::engine::Guard;
use super::line::Line;
use super::rules::Checked;
use super::rules::progress::{Progress, Step};
use super::violation::Violation;
use crate::agent::action::{Action, Outcome};
use crate::shell::effects;

impl Guard<'_> {
    /// What a call that has run means for `Require`.
    pub fn steps(&self, action: &Action, outcome: &dyn Fn() -> Outcome) -> Vec<Step> {
        let project = self.project();
        let of_edit = |path: &str| {
            self.rules
                .iter()
                .flat_map(|rule| rule.steps_of_edit(project, path))
                .collect::<Vec<_>>()
        };
        let follows_edits = self.follows_edits();
        let text = match action {
            Action::Shell { line } => line,
            Action::Changes(_) if follows_edits && outcome().succeeded() => {
                let files = action.files().into_iter();
                return files
                    .filter_map(|file| project.relative(&file.to_string_lossy()))
                    .flat_map(|path| of_edit(&path))
                    .collect();
            }
            _ => return Vec::new(),
        };
        let changes_files = follows_edits && effects::are_possible(text);
        if !changes_files && !self.rules.iter().any(|rule| rule.may_note(text)) {
            return Vec::new();
        }
        let line = Line::ended(project, text);
        let changes = if changes_files {
            line.changes()
        } else {
            Vec::new()
        };
        let edited = changes
            .iter()
            .filter(|(_, change)| change.is_in_project() && !change.removes());
        let mut steps: Vec<(usize, Vec<Step>)> = edited
            .map(|(index, change)| (*index, of_edit(&change.path)))
            .collect();
        let successes: FxHashSet<usize> = if outcome().succeeded() {
            line.script.succeeded_with_line().collect()
        } else {
            FxHashSet::default()
        };
        for index in 0..line.script.commands.len() {
            steps.extend(self.rules.iter().map(|rule| {
                (
                    index,
                    rule.steps_of_command(&line, index, successes.contains(&index)),
                )
            }));
        }
        steps.sort_by_key(|(index, _)| *index);
        steps.into_iter().flat_map(|(_, steps)| steps).collect()
    }

    pub fn follows_edits(&self) -> bool {
        self.rules.iter().any(Checked::follows_edits)
    }

    /// The `After` rules that ending the turn now would break.
    pub fn unfinished(&self, progress: &Progress) -> Vec<Violation> {
        self.rules
            .iter()
            .filter_map(|rule| rule.unfinished(self.project(), progress))
            .collect()
    }
}
