//! The guard over many files: a diff, or the whole tree.

use rayon::prelude::*;

use super::change::{Change, Content};
use super::engine::{Guard, Verdict};
use super::violation::Violation;
use crate::manifest::format::Format;
use crate::store::Project;
use crate::tree;

impl Guard<'_> {
    /// What a set of changes breaks, in order of file and line.
    pub fn judge_changes(&self, changes: &[Change]) -> Vec<Violation> {
        let mut violations = gather(changes, |change, verdict| self.add_change(change, verdict));
        violations.extend(self.judge_limits(&changes.iter().collect::<Vec<_>>()));
        in_order(violations)
    }

    /// Every use in the tree, as if each file were new, and the number of files. `Protect` has nothing to say here.
    pub fn judge_tree(&self) -> (Vec<Violation>, usize) {
        let project = &self.store.project;
        let files = tree::all_files(&project.root);
        let mut violations = gather(&files, |path, verdict| {
            let is_wanted = !self.index.is_empty() && is_readable(path)
                || self.rules.iter().any(|rule| rule.reads_text_of(path));
            self.add_content(&as_new(project, path, is_wanted), verdict);
        });
        violations.extend(self.rules.iter().flat_map(|rule| rule.judge_counts(&files)));
        (in_order(violations), files.len())
    }
}

/// A file with no extension may be a script.
fn is_readable(path: &str) -> bool {
    Format::of(path, "#!/bin/sh").is_some_and(Format::has_content)
}

fn as_new(project: &Project, path: &str, with_text: bool) -> Change {
    let content = if with_text {
        Content::read(&project.root.join(path))
    } else {
        Content::Text(String::new())
    };
    Change::between(&project.root, path, Content::Absent, content)
}

fn gather<T: Sync>(items: &[T], judge: impl Fn(&T, &mut Verdict) + Sync) -> Vec<Violation> {
    let violations = |item| {
        let mut verdict = Verdict::default();
        judge(item, &mut verdict);
        verdict.violations
    };
    items.par_iter().flat_map_iter(violations).collect()
}

fn in_order(mut violations: Vec<Violation>) -> Vec<Violation> {
    violations.sort_by(|one, other| {
        (&one.file, one.line, &one.id, &one.subject).cmp(&(
            &other.file,
            other.line,
            &other.id,
            &other.subject,
        ))
    });
    violations.dedup_by(|one, other| {
        (&one.file, one.line, &one.id, &one.subject)
            == (&other.file, other.line, &other.id, &other.subject)
    });
    violations
}
