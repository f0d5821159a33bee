//! `Also-change`: a file that must change on the same branch as others.

use super::Checked;
use super::progress::FollowUp;
use crate::guard::changed::{Changed, Worktree};
use crate::guard::violation::Violation;
use crate::store::Project;
use crate::store::rule::Key;
use crate::sys::git::Checkout;
use crate::sys::glob;

impl Checked<'_> {
    /// Whether a change of this file calls for one of an `Also-change` file.
    pub(super) fn calls_for_another(&self, path: &str) -> bool {
        self.rule.has(Key::AlsoChange)
            && !path.is_empty()
            && glob::selects_path(&self.rule.if_changed, path)
            && self.covers_file(path)
            && !self.is_the_other(path)
    }

    fn is_the_other(&self, path: &str) -> bool {
        glob::selects_path(self.rule.globs(Key::AlsoChange), path)
    }

    pub(super) fn may_commit(&self, line: &str) -> bool {
        self.rule.has(Key::AlsoChange) && line.contains("commit")
    }

    /// The fault in changing `files`, when `on_branch` are all that have changed on the branch.
    pub fn judge_together<'f>(
        &self,
        files: impl IntoIterator<Item = &'f str>,
        on_branch: impl IntoIterator<Item = &'f str>,
    ) -> Option<Violation> {
        let path = files
            .into_iter()
            .find(|path| self.calls_for_another(path))?;
        if on_branch.into_iter().any(|path| self.is_the_other(path)) {
            return None;
        }
        let wanted = self.rule.globs(Key::AlsoChange).join(" or ");
        let fault = format!("{path} has changed on this branch, and {wanted} has not.");
        let violation = self.broken(Key::AlsoChange, &wanted, fault).at(path, 1);
        Some(violation.instead(format!("change {wanted} as well")))
    }

    pub fn judge_commit(&self, changed: &Changed) -> Option<Violation> {
        let (line, commands) = (changed.line, &changed.line.script.commands);
        self.rule.has(Key::AlsoChange).then_some(())?;
        line.judged().find_map(|(index, command)| {
            let counts = !command.is_dry_run()
                && !self.is_lifted(None, commands, index)
                && self.holds_for(line, index);
            let files = counts.then(|| changed.in_commit(index))??;
            let is_merge = line
                .project
                .checkout
                .as_ref()
                .is_some_and(Checkout::is_merging);
            self.judge_together(files, changed.on_branch(index))
                .filter(|_| !is_merge)
        })
    }

    /// The fault in ending the turn with these follow-ups, if there is one.
    pub fn judge_also_change(
        &self,
        project: &Project,
        follow_ups: &[FollowUp],
    ) -> Option<Violation> {
        self.is_pending(project, "", follow_ups).then_some(())?;
        let worktree = Worktree::of(project);
        self.judge_together(worktree.on_branch(), worktree.on_branch())
    }
}
