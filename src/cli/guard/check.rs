//! `precept check`: the guard over a diff, whole files or one command.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::cli::Outcome;
use crate::cli::findings::{FindingsFlag, Format};
use crate::cli::output::{self, GOOD};
use crate::guard::Violation;
use crate::guard::check::{Checker, Report, Span};
use crate::say;
use crate::store::{Enforce, Layer, Project, Store};
use crate::sys::finding::{Finding, Severity};
use crate::sys::problem::Problem;
use crate::sys::secrets;

/// What findings about a command or a commit's message give as their file.
const COMMAND: &str = "<command>";
const COMMIT: &str = "<commit>";

#[derive(Args)]
pub struct Check {
    /// Files or folders to check whole, old uses included; with --staged or --since, their changes
    #[arg(value_name = "FILE", conflicts_with_all = ["all", "command"])]
    files: Vec<PathBuf>,
    #[command(flatten)]
    what: Selection,
    /// The branch that rules with Branches see [default: the one checked out, or named by CI]
    #[arg(long, value_name = "NAME", conflicts_with = "command")]
    branch: Option<String>,
    /// The lowest level at which a finding makes the exit status 1: warn, confirm, ask or deny
    #[arg(long, value_name = "LEVEL", default_value = "warn")]
    fail_on: Enforce,
    #[command(flatten)]
    findings: FindingsFlag,
}

/// With none of these, the uncommitted changes are checked.
#[derive(Args)]
#[group(multiple = false)]
struct Selection {
    /// What is staged for the next commit [default: all uncommitted changes]
    #[arg(long)]
    staged: bool,
    /// The commits since HEAD parted from REV, or a range A..B; REV's rules apply too
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Every file that git does not ignore, old uses included
    #[arg(long)]
    all: bool,
    /// One shell command, which is not run
    #[arg(long, value_name = "CMD", allow_hyphen_values = true)]
    command: Option<String>,
    /// What pre-commit asks for: its range, or what is staged and any other FILE whole
    #[arg(long)]
    pre_commit: bool,
}

impl Check {
    pub fn run(self) -> Result<Outcome> {
        let store = Store::current()?;
        let (project, report) = (&store.project, self.report(&store)?);
        report.warnings.iter().for_each(output::warn);
        // A fault in the user's own store is no fault of the project's.
        let is_own =
            |problem: &&Problem| project.layer_of(&problem.file).is_some_and(Layer::is_users);
        let (own, broken): (Vec<&Problem>, Vec<&Problem>) =
            report.problems.iter().partition(is_own);
        for problem in own {
            output::warn(problem.describe(&project.root));
        }
        let mut findings: Vec<Finding> = broken
            .iter()
            .map(|problem| broken_file(project, problem))
            .collect();
        findings.extend(
            report
                .violations
                .iter()
                .map(|violation| self.finding(violation)),
        );
        let source = |file: &str| {
            let text = match file {
                COMMAND => self.what.command.clone(),
                _ => report.text_of(project, file),
            };
            // Only the lines at fault are quoted, and none in which a secret was found.
            let own = findings.iter().filter(|finding| finding.file == file);
            let (hidden, shown): (Vec<&Finding>, Vec<&Finding>) =
                own.partition(|own| own.subject.contains(secrets::REDACTED));
            let numbers =
                |findings: Vec<&Finding>| BTreeSet::from_iter(findings.iter().map(|own| own.line));
            let shown = &numbers(shown) - &numbers(hidden);
            let quoted = |(line, number)| match shown.contains(&number) {
                true => secrets::redact(line) + "\n",
                false => "\n".to_owned(),
            };
            Some(text?.lines().zip(1..).map(quoted).collect())
        };
        self.findings
            .print_with(project, &findings, json!({}), source)?;
        if findings.is_empty() && self.findings.format == Format::Text {
            match report.has_checks {
                true => say!("{GOOD}No violations{GOOD:#} in {}.", report.checked),
                false => say!(
                    "There are no rules or decisions here to check against. `precept init` starts a store."
                ),
            }
        }
        let passes = |violation: &Violation| violation.enforce < self.fail_on;
        Ok(Outcome::clean_if(
            broken.is_empty() && report.violations.iter().all(passes),
        ))
    }

    fn report(&self, store: &Store) -> Result<Report> {
        let (what, files) = (&self.what, &self.files);
        let checker = Checker {
            store,
            branch: self.branch.clone(),
        };
        match (&what.command, &what.since) {
            (Some(command), _) => Ok(checker.command(command)),
            (_, Some(revision)) => checker.changes(&Span::Since(revision.clone()), files),
            _ if what.all => Ok(checker.tree()),
            _ if what.pre_commit => checker.for_pre_commit(files),
            _ if what.staged => checker.changes(&Span::Staged, files),
            _ if files.is_empty() => checker.changes(&Span::Uncommitted, &[]),
            _ => checker.files(files),
        }
    }

    fn finding(&self, violation: &Violation) -> Finding {
        let mut finding = violation.finding();
        if finding.file.is_empty() {
            finding.file = self
                .what
                .command
                .as_ref()
                .map_or(COMMIT, |_| COMMAND)
                .into();
        }
        finding
    }
}

fn broken_file(project: &Project, problem: &Problem) -> Finding {
    Finding {
        check: "broken-file".into(),
        file: project.display(&problem.file),
        line: problem.line.unwrap_or(1),
        subject: String::new(),
        message: secrets::redact(&problem.message),
        severity: Severity::Error,
        rule: None,
        remedy: Some("Mend the file: until then, some of its checks are not made.".into()),
    }
}
