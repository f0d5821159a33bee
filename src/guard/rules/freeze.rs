//! `Freeze`: files that may not change once the default branch has them.

use super::{Checked, Judge, protect};
use crate::guard::change::{Change, Content};
use crate::guard::violation::Violation;
use crate::store::Project;
use crate::store::rule::Key;

pub struct Freeze<'r>(pub &'r [String]);

impl Judge for Freeze<'_> {
    fn path(&self, rule: &Checked, project: &Project, change: &Change) -> Option<Violation> {
        let mut touched = protect::touched(self.0, rule, project, change).peekable();
        touched.peek().filter(|_| !change.creates())?;
        let repository = project.repository()?;
        let committed = || Some(("this branch".to_owned(), repository.head()?));
        let (branch, tip) = repository.default_branch().or_else(committed)?;
        // Putting the file back as that branch has it is the way out of an earlier change.
        let is_undone = |file| {
            repository
                .text(file)
                .is_some_and(|text| Content::text(text) == change.new)
        };
        let path = touched.find(|path| {
            repository
                .id_at(tip, path)
                .is_some_and(|file| !is_undone(file))
        })?;
        let fault = format!("{path} is on {branch}, and may no longer be changed.");
        let violation = rule.broken(Key::Freeze, &path, fault).at(&path, 1);
        Some(violation.instead(rule.remedy("leave it as it is, and put the change in a new file")))
    }
}
