//! `After`: files whose editing needs each `Require` before the turn ends.

use super::Checked;
use super::commands::quoted;
use super::progress::FollowUp;
use super::require::requirement;
use crate::guard::violation::Violation;
use crate::store::Project;
use crate::store::rule::Key;
use crate::sys::glob;

impl Checked<'_> {
    pub(super) fn follows_edit(&self, path: &str) -> bool {
        self.rule.has(Key::After)
            && glob::selects_path(self.rule.globs(Key::After), path)
            && glob::selects_path(&self.rule.if_changed, path)
            && self.rule.covers_path(path)
    }

    pub(super) fn is_pending(
        &self,
        project: &Project,
        required: &str,
        follow_ups: &[FollowUp],
    ) -> bool {
        let mut own = follow_ups
            .iter()
            .filter(|follow_up| follow_up.rule == self.id());
        own.any(|follow_up| follow_up.requirement == requirement(&project.root, required))
    }

    /// The fault in ending the turn with these follow-ups, if there is one.
    pub fn judge_after(&self, project: &Project, follow_ups: &[FollowUp]) -> Option<Violation> {
        let required = self.rule.require.iter().map(|own| own.value.as_str());
        let pending = required.filter(|own| self.is_pending(project, own, follow_ups));
        let commands = Some(quoted(pending, " and ")).filter(|list| !list.is_empty())?;
        let files = self.rule.globs(Key::After).join(", ");
        let fault =
            format!("A file matching {files} was edited, and {commands} has not succeeded since.");
        let remedy =
            format!("run {commands}, and then finish; if it cannot succeed, say so in your reply");
        Some(self.broken(Key::After, &files, fault).instead(remedy))
    }
}
