//! `Protect`: files that may not be changed, created or removed.

use super::{Checked, Judge};
use crate::guard::change::{Change, Content};
use crate::guard::places::{fixed_folder, is_within};
use crate::guard::violation::Violation;
use crate::store::Project;
use crate::store::rule::Key;
use crate::sys::{glob, paths};

pub struct Protect<'r>(pub &'r [String]);

impl Judge for Protect<'_> {
    fn path(&self, rule: &Checked, project: &Project, change: &Change) -> Option<Violation> {
        let (root, patterns) = (project.root.as_path(), self.0);
        let protects =
            |path: &str| glob::selects_path(patterns, path) && rule.rule.covers_path(path);
        let linked = || {
            paths::relative(&paths::real(root), &paths::real(&change.location))
                .filter(|_| !change.removes())
        };
        let in_folder = || {
            let folder = paths::relative(root, &change.location).filter(|_| change.removes())?;
            let reached = patterns
                .iter()
                .map(|pattern| fixed_folder(pattern))
                .filter(|fixed| is_within(fixed, &folder) || is_within(&folder, fixed));
            let mut files = reached.flat_map(|fixed| {
                crate::tree::files_under(
                    root,
                    if fixed.len() > folder.len() {
                        fixed
                    } else {
                        &folder
                    },
                )
            });
            let is_whole = protects(&format!("{folder}/_")) && !change.location.is_file();
            if is_whole {
                Some(folder.clone())
            } else {
                files.find(|file| protects(file))
            }
        };
        let mut named = change
            .is_in_project()
            .then(|| change.path.clone())
            .into_iter()
            .chain(std::iter::once_with(linked).flatten());
        let path = named.find(|path| protects(path)).or_else(in_folder)?;
        if matches!(change.new, Content::Text(_))
            && change.new == *change.old()
            && !change.creates()
        {
            return None;
        }
        let violation = rule.broken(
            Key::Protect,
            &path,
            format!("{path} is protected, and may not be changed."),
        );
        Some(
            violation
                .at(&path, 1)
                .instead("leave it as it is and do as the rule says"),
        )
    }
}
