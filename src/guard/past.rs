//! Commits that have been made, and what a rule would have said of them.

use anyhow::{Context, Result};

use super::change::{Change, Content};
use super::message::Message;
use super::rules::{Checked, Edited};
use super::violation::Violation;
use crate::store::rule::Check;
use crate::store::{Project, Rule};
use crate::sys::git::Id;

/// A commit that changes more files is an import or a reformatting. Only so many of them are read.
const MAX_FILES: usize = 300;

pub struct Commit {
    pub id: String,
    pub subject: String,
    message: Message,
    has_parent: bool,
    changes: Vec<Change>,
}

/// The newest `count` commits of `revisions`, such as `HEAD` or `A..B`, with their messages alone.
pub fn commits(project: &Project, revisions: &str, count: usize) -> Result<Vec<Commit>> {
    let checkout = project.checkout.as_ref();
    let log = checkout.context("this is not a git repository")?.run([
        "log",
        "-z",
        "--no-show-signature",
        "--encoding=UTF-8",
        "--format=%H %P%n%B",
        &format!("--max-count={}", count.min(i32::MAX as usize)),
        "--end-of-options",
        revisions,
        "--",
    ])?;
    let commit = |record: &str| {
        let (ids, text) = record.split_once('\n')?;
        let ids: Vec<&str> = ids.split_whitespace().collect();
        let message = Message::of_commit(text, ids.len() > 2);
        Some(Commit {
            id: (*ids.first()?).to_owned(),
            subject: message.subject.clone().unwrap_or_default(),
            message,
            has_parent: ids.len() > 1,
            changes: Vec::new(),
        })
    };
    Ok(log.split('\0').filter_map(commit).collect())
}

/// Reads as much of the commits' changes as `rules` have a say on. A merge has none of its own, and
/// the first commit of a history is taken as it was found.
pub fn read_changes(project: &Project, commits: &mut [Commit], rules: &[&Rule]) {
    let judges_files = |check: &Check| check.reads_text() || check.judges_paths();
    let rules = rules
        .iter()
        .filter(|rule| rule.checks.iter().any(judges_files));
    let rules: Vec<Checked> = rules.map(|rule| Checked::new(rule)).collect();
    let Some(repository) = rules.first().and_then(|_| project.repository()) else {
        return;
    };
    for commit in commits.iter_mut().filter(|commit| commit.has_parent) {
        let mut files = commit
            .id
            .parse()
            .map_or(Vec::new(), |id| repository.changes_in(id));
        files.truncate(MAX_FILES);
        let removed = files.iter().filter(|file| file.new.is_none());
        let removed: Vec<Id> = removed.filter_map(|file| file.old).collect();
        for file in &files {
            let is_read = rules.iter().any(|rule| rule.reads_text_of(&file.path));
            let content = |id: Option<Id>| match id {
                None => Content::Absent,
                Some(id) if is_read => repository.text(id).map_or(Content::Unknown, Content::text),
                Some(_) => Content::Unknown,
            };
            let moved = file
                .new
                .filter(|id| file.old.is_none() && removed.contains(id));
            let (old, new) = (content(file.old.or(moved)), content(file.new));
            let change = Change::between(&project.root, &file.path, old, new);
            commit.changes.push(change.renamed(moved.is_some()));
        }
    }
}

/// What the commit breaks: by its message, and by its changes if those have been read.
/// `project` is rooted where the rule's globs start.
pub fn judge(project: &Project, rule: &Rule, commit: &Commit) -> Vec<Violation> {
    judge_all(project, std::slice::from_ref(rule), commit).concat()
}

/// As `judge`, for each of several rules.
pub fn judge_all(project: &Project, rules: &[Rule], commit: &Commit) -> Vec<Vec<Violation>> {
    let edits: Vec<Edited> = commit.changes.iter().filter_map(Edited::of).collect();
    let judge = |rule| {
        let rule = Checked::new(rule);
        let mut violations = rule.judge_message(&commit.message);
        for violation in &mut violations {
            violation.fault = format!("Commit {:.7}: {}", commit.id, violation.fault);
        }
        violations.extend(
            commit
                .changes
                .iter()
                .flat_map(|change| rule.judge_path(project, change)),
        );
        violations.extend(edits.iter().flat_map(|edited| rule.judge_text(edited)));
        violations
    };
    rules.iter().map(judge).collect()
}
