//! `New-files`: what a file that is created under `Paths` must be called.

use super::{Checked, Judge};
use crate::guard::change::Change;
use crate::guard::violation::Violation;
use crate::store::Project;
use crate::store::rule::Key;
use crate::sys::glob;

pub struct NewFiles<'r>(pub &'r [String]);

impl Judge for NewFiles<'_> {
    fn path(&self, rule: &Checked, _: &Project, change: &Change) -> Option<Violation> {
        let path = &change.path;
        let is_allowed = !self.0.is_empty() && glob::selects_path(self.0, path);
        if !change.is_in_project() || is_allowed || !rule.covers_file(path) || !change.creates() {
            return None;
        }
        let remedy = match self.0 {
            [] => "put it elsewhere, or add to a file that exists".to_owned(),
            globs => format!("give it a path that matches {}", globs.join(", ")),
        };
        let violation = rule.broken(Key::NewFiles, path, format!("{path} may not be created."));
        Some(violation.at(path, 1).instead(rule.remedy(&remedy)))
    }
}
