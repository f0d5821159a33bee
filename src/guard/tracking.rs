//! Follows the calls that have run, for `Before`, `After` and `Also-change`.

use std::path::Path;

use super::call::Call;
use super::changed;
use super::engine::Guard;
use super::rulebook::{Guards, Rulebooks};
use super::rules::Checked;
use super::rules::progress::{self, FollowUp, NOW, Progress, Step};
use super::violation::Violation;
use crate::state::State;
use crate::store::Store;

impl Guards<'_> {
    /// Whether the call could hold a command that a `Before` gates.
    pub fn may_gate(&self, call: &Call) -> bool {
        let mut rules = self.all.iter().flat_map(|guard| &guard.rules);
        rules.any(|rule| rule.may_gate(call.unquoted()))
    }

    /// The rules that the call could meet a `Require` of.
    fn requiring<'g>(guard: &'g Guard, call: &Call) -> Vec<&'g Checked<'g>> {
        let rules = guard.rules.iter();
        rules
            .filter(|rule| rule.may_require(call.unquoted()))
            .collect()
    }

    pub(super) fn runs_required(&self, call: &Call) -> bool {
        let mut rules = self
            .all
            .iter()
            .flat_map(|guard| Self::requiring(guard, call));
        rules.any(|rule| {
            let line = call.line();
            (0..line.script.commands.len()).any(|index| rule.is_required(line, index))
        })
    }

    /// What a call that has run means for `progress`, in the order in which it happened.
    pub fn steps(&self, books: &Rulebooks, call: &Call, progress: &Progress) -> Vec<Step> {
        let mut steps: Vec<(usize, Step)> = Vec::new();
        let mut requiring = Vec::new();
        for guard in &self.all {
            let rules = Self::requiring(guard, call);
            let Some(line) = rules.first().map(|_| guard.line(call)) else {
                continue;
            };
            for (index, _) in line.judged() {
                let own = rules
                    .iter()
                    .flat_map(|rule| rule.steps_of_command(&line, index));
                steps.extend(own.map(|step| (index, step)));
            }
            requiring.extend(rules);
        }
        let has_run = !steps.is_empty();
        let projects = books.iter().map(|book| &book.store().project);
        let at_stake =
            Vec::from_iter(projects.filter(|own| has_run || progress.has_passes_in(own)));
        let mut rules = self.all.iter().flat_map(|guard| &guard.rules);
        if at_stake.is_empty() && !rules.any(Checked::follows_edits) {
            return Vec::new();
        }
        let mut edits = call.changed();
        edits.retain(|(index, _)| {
            !requiring
                .iter()
                .any(|rule| rule.requires_writer(call.line(), *index))
        });
        for (index, file) in &edits {
            steps.extend(self.steps_of_edit(file, NOW).map(|step| (*index, step)));
        }
        for project in at_stake {
            let is_code = |(_, file): &&(usize, &Path)| changed::is_code(project, file);
            if let Some((last, _)) = edits.iter().filter(is_code).max()
                && changed::has_code(project, edits.iter().map(|(_, file)| *file))
            {
                let (worktree, time) = (progress::worktree(project), NOW);
                steps.push((*last, Step::CodeEdited { worktree, time }));
            }
        }
        steps.sort_by_key(|(index, _)| *index);
        steps.into_iter().map(|(_, step)| step).collect()
    }

    /// What an edit of the file at this time means for the rules that name it.
    pub(super) fn steps_of_edit(&self, file: &Path, time: i64) -> impl Iterator<Item = Step> {
        let guards = self.all.iter().filter(move |guard| guard.covers(file));
        guards.flat_map(move |guard| {
            let path = guard
                .project
                .relative(&file.to_string_lossy())
                .unwrap_or_default();
            let rules = guard.rules_here().filter(|rule| rule.follows_edits());
            rules.flat_map(move |rule| rule.steps_of_edit(&guard.project, &path, time))
        })
    }
}

/// The rules that ending the turn with these follow-ups would break.
pub fn unfinished(home: &Store, state: &State, follow_ups: &[FollowUp]) -> Vec<Violation> {
    let books = Rulebooks::gather(
        home,
        Some(state),
        follow_ups.iter().map(|follow_up| follow_up.folder.clone()),
    );
    let guards = books.rule_guards();
    let of_guard = |guard: &Guard| {
        let judge = |rule: &Checked| {
            let after = rule.judge_after(&guard.project, follow_ups);
            after
                .into_iter()
                .chain(rule.judge_also_change(&guard.project, follow_ups))
        };
        guards.named(guard, guard.rules_here().flat_map(judge).collect())
    };
    guards.all.iter().flat_map(of_guard).collect()
}
