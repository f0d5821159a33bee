//! `precept check`: the guard over a diff, whole files or one command.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::change::{Change, Content};
use super::diff::{Diff, Target};
use super::rulebook::{Guards, Rulebooks};
use super::snapshot::{self, Snapshot};
use super::sweep::{Checks, in_order};
use super::violation::Violation;
use super::{Call, Progress};
use crate::agent::action::ToolCall;
use crate::store::{Project, Store};
use crate::sys::git::Checkout;
use crate::sys::problem::Problem;
use crate::sys::{paths, text};
use crate::tree;

/// Where CI services name the branch of a detached head, a pull request's own first.
const BRANCH_VARIABLES: [&str; 11] = [
    "GITHUB_HEAD_REF",
    "GITHUB_REF_NAME",
    "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
    "CI_COMMIT_REF_NAME",
    "SYSTEM_PULLREQUEST_SOURCEBRANCH",
    "BUILD_SOURCEBRANCH",
    "BITBUCKET_BRANCH",
    "BUILDKITE_BRANCH",
    "CIRCLE_BRANCH",
    "CHANGE_BRANCH",
    "BRANCH_NAME",
];

pub enum Span {
    Uncommitted,
    Staged,
    /// What HEAD has added since it parted from this revision, or a range `A..B`.
    Since(String),
}

/// What was checked, and what came of it.
#[derive(Default)]
pub struct Report {
    pub violations: Vec<Violation>,
    /// What is wrong with the stores, so that some of their checks were not made.
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
    /// Such as "3 changed files".
    pub checked: String,
    pub has_checks: bool,
    changes: Vec<Change>,
}

pub struct Checker<'s> {
    pub store: &'s Store,
    /// The branch for rules with `Branches`, in place of the one that is checked out.
    pub branch: Option<String>,
}

impl Report {
    /// The text that was judged of a file that a violation names.
    pub fn text_of(&self, project: &Project, file: &str) -> Option<String> {
        let location = project.root.join(file);
        let content = match self.changes.iter().find(|own| own.location == location) {
            Some(change) => change.new.clone(),
            None => Content::read(&paths::inside(&project.root, &location).ok()?),
        };
        content.as_text().map(str::to_owned)
    }

    pub fn add(&mut self, other: Self) {
        self.violations =
            in_order([std::mem::take(&mut self.violations), other.violations].concat());
        self.problems.extend(
            other
                .problems
                .into_iter()
                .filter(|own| !self.problems.contains(own))
                .collect::<Vec<_>>(),
        );
        self.checked = format!("{} and {}", self.checked, other.checked);
        self.has_checks |= other.has_checks;
    }

    fn note(&mut self, guards: &Guards) {
        self.has_checks = guards.exist();
        self.problems = guards.problems();
    }
}

impl Checker<'_> {
    pub fn command(&self, line: &str) -> Report {
        let tool = ToolCall::shell(line);
        let call = Call::new(&self.store.project, &tool);
        let books = Rulebooks::gather(self.store, None, call.folders());
        let guards = books.guards();
        let verdict = guards.judge(&call, &Progress::default);
        let mut report = Report {
            violations: verdict.violations,
            warnings: Vec::from_iter(verdict.skipped),
            checked: "the command".into(),
            ..Report::default()
        };
        report.note(&guards);
        report
    }

    /// Every file that git does not ignore.
    pub fn tree(&self) -> Report {
        let root = &self.store.project.root;
        let files: Vec<PathBuf> = tree::all_files(root)
            .iter()
            .map(|path| root.join(path))
            .collect();
        self.whole(&files, true)
    }

    /// Files and folders, named from the working folder.
    pub fn files(&self, named: &[PathBuf]) -> Result<Report> {
        let mut files = Vec::new();
        for name in named {
            let place = self.place(name);
            ensure!(
                place.symlink_metadata().is_ok(),
                "there is no file {}",
                name.display()
            );
            match place.is_dir() {
                true => files.extend(tree::all_files(&place).iter().map(|path| place.join(path))),
                false => files.extend((!place.is_symlink()).then_some(place)),
            }
        }
        Ok(self.whole(&files, false))
    }

    fn whole(&self, files: &[PathBuf], is_all: bool) -> Report {
        let mut report = Report {
            checked: text::count(files.len(), "file"),
            ..Report::default()
        };
        let books = Rulebooks::gather(self.store, None, self.folders(files));
        let guards = self.guards(&books, None, &mut report);
        let mut found = guards.judge_files(files);
        if is_all {
            found.extend(guards.judge_counts(files));
        }
        report.violations = in_order(found);
        report.note(&guards);
        report
    }

    /// What pre-commit asks for. It names files and not changes, so a commit's are judged by what is
    /// staged, and only those with no change, as under `--all-files`, whole.
    pub fn for_pre_commit(&self, named: &[PathBuf]) -> Result<Report> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        if let Some((from, to)) = variable("PRE_COMMIT_FROM_REF").zip(variable("PRE_COMMIT_TO_REF"))
        {
            return self.changes(&Span::Since(format!("{from}...{to}")), &[]);
        }
        let mut report = self.changes(&Span::Staged, &[])?;
        let staged: BTreeSet<&Path> = report.changes.iter().map(|own| &*own.location).collect();
        let is_unchanged = |name: &&PathBuf| !staged.contains(&*self.place(name));
        let unchanged: Vec<PathBuf> = named.iter().filter(is_unchanged).cloned().collect();
        if !unchanged.is_empty() && !self.checkout()?.is_merging() {
            report.add(self.files(&unchanged)?);
        }
        Ok(report)
    }

    /// The changes beneath the project's root, or to the `named` files and folders if there are any.
    pub fn changes(&self, span: &Span, named: &[PathBuf]) -> Result<Report> {
        let (checkout, project) = (self.checkout()?, &self.store.project);
        let (diff, base) = match span {
            Span::Uncommitted => (Diff::from_head(checkout, Target::Disk)?, None),
            Span::Staged => (Diff::from_head(checkout, Target::Index)?, None),
            Span::Since(revision) => {
                Diff::since(checkout, revision).map(|(diff, base)| (diff, Some(base)))?
            }
        };
        let mut wanted: Vec<PathBuf> = named.iter().map(|name| self.place(name)).collect();
        wanted.extend(named.is_empty().then(|| project.root.clone()));
        let changes = diff.changes(|path| {
            wanted
                .iter()
                .any(|own| checkout.root.join(path).starts_with(own))
        })?;
        let files: Vec<PathBuf> = changes.iter().map(|own| own.location.clone()).collect();
        let mut report = Report {
            checked: text::count(changes.len(), "changed file"),
            ..Report::default()
        };
        let judge = |books: &Rulebooks, report: &mut Report| -> Result<Vec<Violation>> {
            let guards = self.guards(books, Some(span), report);
            let mut found = guards.judge_diff(&diff, &changes, Checks::All)?;
            if let Target::Commit(to) = &diff.to {
                let base = base.as_ref().unwrap_or(&diff.from);
                found.extend(guards.judge_messages(&format!("{base}..{to}"))?);
            }
            report.note(&guards);
            Ok(found)
        };
        let folders = self.folders(&files);
        let mut found = judge(
            &Rulebooks::gather(self.store, None, folders.clone()),
            &mut report,
        )?;
        if let Some(base) = &base {
            // The branch's own rules are not enough, since it could have switched them off.
            let copy = Snapshot::of(checkout, base)?;
            let inner = |folder: &Path| {
                folder
                    .strip_prefix(&checkout.root)
                    .unwrap_or(Path::new(""))
                    .to_owned()
            };
            let changes_rules = diff.paths().any(snapshot::may_hold_rules);
            if changes_rules {
                let parted = (*base != diff.from).then(|| Snapshot::of(checkout, &diff.from));
                let parted = parted.transpose()?;
                found.extend(
                    parted
                        .as_ref()
                        .unwrap_or(&copy)
                        .weakened_by(&diff, project)?,
                );
            }
            if changes_rules || !copy.is_like(&checkout.root) {
                let (store, top) = (copy.store(&inner(&project.root)), copy.top());
                let folders = folders
                    .iter()
                    .map(|own| paths::normalize(&top.join(inner(own))));
                let books = Rulebooks::gather(&store, None, folders).standing_for(project);
                let mut of_base = Report::default();
                found.extend(judge(&books, &mut of_base)?);
                report.has_checks |= of_base.has_checks;
            }
        }
        report.violations = in_order(found);
        report.changes = changes;
        Ok(report)
    }

    fn checkout(&self) -> Result<&Checkout> {
        let checkout = self.store.project.checkout.as_ref();
        let checkout =
            checkout.context("this is not a git repository; --all checks a plain folder")?;
        // Where git refuses a repository, as it does another user's, `diff` would only print its usage.
        checkout.run(["rev-parse", "--git-dir"])?;
        Ok(checkout)
    }

    fn place(&self, name: &Path) -> PathBuf {
        let project = &self.store.project;
        let inside = project.relative(&name.to_string_lossy());
        paths::normalize(
            &inside.map_or_else(|| project.cwd.join(name), |path| project.root.join(path)),
        )
    }

    /// The folders of the files, and the project's own, whose store must be sound whatever has changed.
    fn folders(&self, files: &[PathBuf]) -> BTreeSet<PathBuf> {
        let folders: BTreeSet<&Path> = files.iter().filter_map(|file| file.parent()).collect();
        let own = self.store.project.root.as_path();
        folders
            .into_iter()
            .chain([own])
            .map(Path::to_owned)
            .collect()
    }

    fn guards<'b>(
        &self,
        books: &'b Rulebooks,
        span: Option<&Span>,
        report: &mut Report,
    ) -> Guards<'b> {
        let guards = books.guards().for_anyone(None);
        let bound = guards.bound_to_branches();
        let branch = bound.first().and_then(|_| self.branch(span));
        if !bound.is_empty() && branch.is_none() {
            report.warnings.push(format!(
                "no branch is checked out, so it is not known whether {} applies; name one with --branch",
                Vec::from_iter(BTreeSet::from_iter(bound)).join(", ")
            ));
        }
        guards.for_anyone(branch.as_deref())
    }

    /// The branch whose work is being checked.
    fn branch(&self, span: Option<&Span>) -> Option<String> {
        let checkout = self.store.project.checkout.as_ref();
        let short = |name: &str| {
            let name = name.trim();
            let remote = || Some(name.strip_prefix("refs/remotes/")?.split_once('/')?.1);
            name.strip_prefix("refs/heads/")
                .or_else(remote)
                .map(str::to_owned)
                .filter(|name| name != "HEAD")
        };
        let in_range = || {
            let Span::Since(range) = span? else {
                return None;
            };
            let to = range.rsplit_once("..")?.1.trim_start_matches('.');
            short(
                &checkout?
                    .run([
                        "rev-parse",
                        "--symbolic-full-name",
                        "--verify",
                        "--end-of-options",
                        to,
                    ])
                    .ok()?,
            )
        };
        let in_ci = || {
            let mut values = BRANCH_VARIABLES
                .iter()
                .filter_map(|name| std::env::var(name).ok());
            values
                .find(|value| !value.is_empty())
                .map(|name| short(&name).unwrap_or(name))
        };
        let at_head = || {
            let names = checkout?
                .run(["for-each-ref", "--points-at=HEAD", "--format=%(refname)"])
                .ok()?;
            let names: BTreeSet<String> = names.lines().filter_map(short).collect();
            names.first().filter(|_| names.len() == 1).cloned()
        };
        (self.branch.clone().or_else(in_range))
            .or_else(|| checkout?.branch())
            .or_else(in_ci)
            .or_else(at_head)
    }
}
