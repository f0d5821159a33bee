//! `Limit`: the most files that may match a glob.

use std::collections::BTreeSet;

use super::{Checked, Judge};
use crate::guard::change::Change;
use crate::guard::places::is_within;
use crate::guard::violation::Violation;
use crate::store::rule::{Key, Limit};
use crate::store::{Project, Rule};
use crate::sys::glob;

impl Judge for &Limit {
    fn changes(&self, rule: &Checked, project: &Project, changes: &[&Change]) -> Option<Violation> {
        let created = changes
            .iter()
            .filter(|change| unit(self, rule.rule, &change.path).is_some() && change.creates());
        let created: BTreeSet<&str> = created.map(|change| change.path.as_str()).collect();
        let first = created.first()?;
        let removed: Vec<&str> = changes
            .iter()
            .filter(|change| change.removes() && change.is_in_project())
            .map(|change| change.path.as_str())
            .collect();
        // The disk may be ahead of the change, as after a commit, or behind it, as before a call.
        let on_disk: Vec<String> =
            crate::tree::files_under(&project.root, glob::fixed_folder(&self.glob)).collect();
        let others = || {
            on_disk
                .iter()
                .map(String::as_str)
                .filter(|path| !created.contains(path))
        };
        let kept = others().filter(|path| !removed.iter().any(|gone| is_within(path, gone)));
        let (before, after) = (
            count(self, rule.rule, others().chain(removed.iter().copied())),
            count(self, rule.rule, kept.chain(created.iter().copied())),
        );
        let fault = format!(
            "Creating {first} takes {} to {after}, past its limit of {}.",
            self.glob, self.count
        );
        (after > self.count && after > before).then(|| over_limit(rule, first, fault))
    }

    fn tree(&self, rule: &Checked, files: &[String]) -> Option<Violation> {
        let count = count(self, rule.rule, files.iter().map(String::as_str));
        let counted = files
            .iter()
            .filter(|path| unit(self, rule.rule, path).is_some());
        let last = counted.max().filter(|_| count > self.count)?;
        let fault = format!(
            "{} has {count} matches, past its limit of {}.",
            self.glob, self.count
        );
        Some(over_limit(rule, last, fault))
    }
}

fn over_limit(rule: &Checked, path: &str, fault: String) -> Violation {
    rule.broken(Key::Limit, path, fault)
        .at(path, 1)
        .instead("add to one that exists, or remove one first")
}

fn count<'a>(limit: &Limit, rule: &Rule, paths: impl Iterator<Item = &'a str>) -> usize {
    let units = paths.filter_map(|path| unit(limit, rule, path));
    units.collect::<BTreeSet<_>>().len()
}

/// What a file is counted as: under `services/*`, all the files of one service are one.
pub fn unit<'a>(limit: &Limit, rule: &Rule, path: &'a str) -> Option<&'a str> {
    (!path.is_empty() && glob::matches_path(&limit.glob, path) && rule.covers_path(path))
        .then_some(())?;
    let counts_folders = limit.glob.contains('*') && !limit.glob.contains("**");
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    Some(
        folders
            .find(|folder| counts_folders && glob::matches_path(&limit.glob, folder))
            .unwrap_or(path),
    )
}
