//! The guard over many files: a diff, or whole files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::change::{Change, Content};
use super::changed::Worktree;
use super::diff::Diff;
use super::engine::{Guard, Verdict};
use super::rulebook::Guards;
use super::violation::Violation;
use super::{moves, past};
use crate::manifest::format::Format;
use crate::store::rule::Audience;
use crate::sys::paths;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Checks {
    /// Those of what files say, and not of which files change.
    Content,
    All,
}

impl Guards<'_> {
    /// For work that anyone may have done: it leaves out the rules that are for the agent alone.
    /// `branch` stands in for the one that is checked out.
    pub fn for_anyone(mut self, branch: Option<&str>) -> Self {
        for guard in &mut self.all {
            guard.rules.retain(|own| !own.rule.is_for(Audience::Agent));
            if let Some(branch) = branch {
                guard.branch = Some(branch.to_owned()).into();
            }
        }
        self
    }

    /// The labels of the rules that have `Branches`.
    pub fn bound_to_branches(&self) -> Vec<String> {
        let rules = self.all.iter().flat_map(|guard| &guard.rules);
        let bound = rules.filter(|own| !own.rule.branches.is_empty());
        bound.map(|own| own.rule.label()).collect()
    }

    /// What `changes`, which are some or all of the diff's, break. Code that moves between files is
    /// not new, nor is what a merge brings from its other side.
    pub fn judge_diff(
        &self,
        diff: &Diff,
        changes: &[Change],
        checks: Checks,
    ) -> Result<Vec<Violation>> {
        let mut found = self.judge_changes(changes, checks);
        if found.iter().any(Violation::is_in_text) {
            let undone = diff.undone()?;
            let removed = self.judge_changes(&undone, Checks::Content);
            moves::excuse(self.home, (&mut found, changes), (&removed, &undone));
        }
        if found.is_empty() {
            return Ok(found);
        }
        let paths: FxHashSet<&str> = changes.iter().map(|own| own.path.as_str()).collect();
        for side in diff.other_sides()? {
            let theirs = self.judge_changes(&side.changes(|path| paths.contains(path))?, checks);
            let theirs: FxHashSet<_> = theirs.iter().map(place).collect();
            found.retain(|violation| theirs.contains(&place(violation)));
        }
        Ok(found)
    }

    fn judge_changes(&self, changes: &[Change], checks: Checks) -> Vec<Violation> {
        self.each(|guard| guard.judge_changes(changes, checks))
    }

    /// Every use in the files, as if each were new. `Protect` has nothing to say here.
    pub fn judge_files(&self, files: &[PathBuf]) -> Vec<Violation> {
        self.each(|guard| {
            let root = &guard.project.root;
            gather(files, |file, verdict| {
                let Some(path) = paths::relative(root, file).filter(|_| guard.covers(file)) else {
                    return;
                };
                let is_wanted = !guard.index.is_empty() && is_readable(&path)
                    || guard.rules.iter().any(|rule| rule.reads_text_of(&path));
                guard.add_content(&as_new(root, &path, is_wanted), verdict);
            })
        })
    }

    /// The limits that a tree with these files is past.
    pub fn judge_counts(&self, files: &[PathBuf]) -> Vec<Violation> {
        self.each(|guard| {
            let local = |file: &PathBuf| paths::relative(&guard.project.root, file);
            let files: Vec<String> = files.iter().filter_map(local).collect();
            let rules = guard.rules_here();
            rules.flat_map(|rule| rule.judge_counts(&files)).collect()
        })
    }

    /// What the messages of the commits in `range` break, by the rules of the conversation's folder.
    pub fn judge_messages(&self, range: &str) -> Result<Vec<Violation>> {
        let guards = self
            .all
            .iter()
            .filter(|guard| guard.covers(&self.home.root));
        let rules = guards.flat_map(|guard| guard.rules_here());
        let rules: Vec<_> = rules.filter(|rule| rule.reads_messages()).collect();
        let mut found = Vec::new();
        if !rules.is_empty() {
            for commit in past::commits(self.home, range, usize::MAX)? {
                found.extend(
                    rules
                        .iter()
                        .flat_map(|own| past::judge(self.home, own.rule, &commit)),
                );
            }
        }
        Ok(found)
    }

    fn each(&self, judge: impl Fn(&Guard) -> Vec<Violation>) -> Vec<Violation> {
        let guards = self.all.iter().filter(|guard| !guard.is_empty());
        in_order(
            guards
                .flat_map(|guard| self.named(guard, judge(guard)))
                .collect(),
        )
    }
}

impl Guard<'_> {
    fn judge_changes(&self, changes: &[Change], checks: Checks) -> Vec<Violation> {
        let project = &*self.project;
        let local = changes
            .iter()
            .filter_map(|own| own.seen_from(&project.root));
        let local: Vec<Cow<Change>> = local.collect();
        let covered = local.iter().filter(|change| self.covers(&change.location));
        let covered: Vec<&Change> = covered.map(|change| &**change).collect();
        let mut found = gather(&covered, |change, verdict| {
            for rule in self.rules_here().filter(|_| checks == Checks::All) {
                verdict.violations.extend(rule.judge_path(project, change));
            }
            self.add_content(change, verdict);
        });
        let worktree = Worktree::of(project);
        let all: Vec<&Change> = local.iter().map(|change| &**change).collect();
        for rule in self.rules_here().filter(|_| checks == Checks::All) {
            found.extend(rule.judge_limits(project, &all));
            let on_branch = all.iter().map(|own| own.path.as_str());
            let on_branch =
                on_branch.chain(std::iter::once_with(|| worktree.on_branch()).flatten());
            found.extend(
                rule.judge_together(covered.iter().map(|own| own.path.as_str()), on_branch),
            );
        }
        found
    }
}

/// A file with no extension may be a script.
fn is_readable(path: &str) -> bool {
    Format::of(path, "#!/bin/sh").is_some_and(Format::has_content)
}

fn as_new(root: &Path, path: &str, with_text: bool) -> Change {
    let content = match with_text {
        true => Content::read(&root.join(path)),
        false => Content::Text(String::new()),
    };
    Change::between(root, path, Content::Absent, content)
}

fn gather<T: Sync>(items: &[T], judge: impl Fn(&T, &mut Verdict) + Sync) -> Vec<Violation> {
    let violations = |item| {
        let mut verdict = Verdict::default();
        judge(item, &mut verdict);
        verdict.violations
    };
    items.par_iter().flat_map_iter(violations).collect()
}

fn place(violation: &Violation) -> (&str, usize, &str, &str) {
    (
        &violation.file,
        violation.line,
        &violation.id,
        &violation.subject,
    )
}

/// By file and line, and each once, at its firmest level.
pub fn in_order(mut violations: Vec<Violation>) -> Vec<Violation> {
    let is_same = |one: &Violation, other: &Violation| {
        place(one) == place(other) && (!one.file.is_empty() || one.fault == other.fault)
    };
    violations.sort_by(|one, other| {
        (place(one), &one.fault, other.enforce).cmp(&(place(other), &other.fault, one.enforce))
    });
    violations.dedup_by(|one, other| is_same(one, other));
    violations
}
