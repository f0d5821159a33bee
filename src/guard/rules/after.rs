//! `After`: files whose editing needs each `Require` before the turn ends.

use super::Checked;
use super::commands::quoted;
use super::progress::Debt;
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

    pub(super) fn is_owed(&self, project: &Project, required: &str, debts: &[Debt]) -> bool {
        let mut own = debts.iter().filter(|debt| debt.rule == self.id());
        own.any(|debt| debt.requirement == requirement(&project.root, required))
    }

    /// The fault in ending the turn with these debts, if there is one.
    pub fn judge_after(&self, project: &Project, debts: &[Debt]) -> Option<Violation> {
        let required = self.rule.require.iter().map(|own| own.value.as_str());
        let owed = required.filter(|own| self.is_owed(project, own, debts));
        let commands = Some(quoted(owed, " and ")).filter(|list| !list.is_empty())?;
        let files = self.rule.globs(Key::After).join(", ");
        let fault =
            format!("A file matching {files} was edited, and {commands} has not succeeded since.");
        let remedy =
            format!("run {commands}, and then finish; if it cannot succeed, say so in your reply");
        Some(self.broken(Key::After, &files, fault).instead(remedy))
    }
}
