//! `After`: files whose editing needs each `Require` before the turn ends.

use super::Checked;
use super::commands::quoted;
use super::progress::{Progress, Step};
use crate::guard::violation::Violation;
use crate::store::Project;
use crate::store::rule::Key;
use crate::sys::glob;

impl Checked<'_> {
    pub fn follows_edits(&self) -> bool {
        !self.rule.require.is_empty() && self.rule.has(Key::After)
    }

    pub fn steps_of_edit(&self, project: &Project, path: &str) -> Vec<Step> {
        let applies = self.follows_edits()
            && glob::selects_path(self.rule.globs(Key::After), path)
            && self.rule.covers_path(path);
        if applies {
            self.each(project, Step::Edited)
        } else {
            Vec::new()
        }
    }

    /// The fault in ending the turn now, if there is one.
    pub fn unfinished(&self, project: &Project, progress: &Progress) -> Option<Violation> {
        let owed = self
            .require()
            .iter()
            .filter(|required| progress.owed.contains(&self.key(project, required)));
        let commands = Some(quoted(
            owed.map(|required| required.typed.as_str()),
            " and ",
        ))
        .filter(|list| !list.is_empty())?;
        let files = self.rule.globs(Key::After).join(", ");
        let fault =
            format!("A file matching {files} was edited, and {commands} has not succeeded since.");
        let remedy = format!("run {commands}, unpiped, so that its exit status shows; then finish");
        Some(self.broken(Key::After, &files, fault).instead(remedy))
    }
}
