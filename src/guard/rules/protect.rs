//! `Protect`: files that may not be changed, created or removed.

use super::{Checked, Judge};
use crate::guard::change::{Change, Content};
use crate::guard::places::is_within;
use crate::guard::violation::Violation;
use crate::store::Project;
use crate::store::rule::Key;
use crate::sys::{glob, paths};

pub struct Protect<'r>(pub &'r [String]);

impl Judge for Protect<'_> {
    fn path(&self, rule: &Checked, project: &Project, change: &Change) -> Option<Violation> {
        let path = touched(self.0, rule, project, change).next()?;
        let fault = format!("{path} is protected, and may not be changed.");
        let violation = rule.broken(Key::Protect, &path, fault).at(&path, 1);
        Some(violation.instead(rule.remedy("leave it as it is and do as the rule says")))
    }
}

/// The files among `patterns` that a change touches: its own, or those in a folder that it removes.
pub(super) fn touched<'a>(
    patterns: &'a [String],
    rule: &'a Checked,
    project: &'a Project,
    change: &'a Change,
) -> impl Iterator<Item = String> + 'a {
    let selects =
        move |path: &str| glob::selects_path(patterns, path) && rule.rule.covers_path(path);
    let own = match change.removes() && change.is_in_project() {
        // Removing a link leaves what it leads to.
        true => selects(&change.path).then(|| change.path.clone()),
        false => rule.named_by(patterns, project, &change.location, || {
            change.linked(&project.root)
        }),
    };
    let is_idle = || {
        matches!(change.new, Content::Text(_)) && change.new == *change.old() && !change.creates()
    };
    let folder = paths::relative(&project.root, &change.location)
        .filter(|_| change.removes() && !change.location.is_file());
    let whole = folder
        .clone()
        .filter(|folder| selects(&format!("{folder}/_")));
    let inner = folder.into_iter().flat_map(move |folder| {
        let start = move |pattern: &String| match glob::fixed_folder(pattern) {
            fixed if is_within(fixed, &folder) => Some(fixed.to_owned()),
            fixed => is_within(&folder, fixed).then(|| folder.clone()),
        };
        let starts = patterns.iter().filter_map(start);
        starts.flat_map(|start| crate::tree::files_under(&project.root, &start))
    });
    (own.filter(|_| !is_idle()).into_iter())
        .chain(whole)
        .chain(inner.filter(move |file| selects(file)))
}
