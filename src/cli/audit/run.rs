//! `precept audit`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::audit;
use crate::audit::fix;
use crate::audit::fix::Edit;
use crate::audit::{Report, latest};
use crate::cli::Outcome;
use crate::cli::findings::{FindingsFlag, Format};
use crate::cli::output::{DIM, GOOD};
use crate::say;
use crate::state::State;
use crate::store::Store;
use crate::sys::finding::Severity;
use crate::sys::{secrets, text};

#[derive(Args)]
pub struct Audit {
    /// Make the repairs that are certain, such as a path that git shows has moved
    #[arg(long)]
    fix: bool,
    /// Exit with 1 only for a finding of this level or a graver one
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t = Severity::Advice)]
    fail_on: Severity,
    #[command(flatten)]
    findings: FindingsFlag,
    /// Keep the result for the hooks, and print nothing
    #[arg(long = latest::BACKGROUND_FLAG, hide = true)]
    background: bool,
}

impl Audit {
    pub fn run(self) -> Result<Outcome> {
        let store = Store::current()?;
        let (project, state) = (&store.project, State::of(&store.project));
        if self.background {
            latest::refresh_once(&store, &state);
            return Ok(Outcome::Clean);
        }
        let mut report = audit::run(&store, &state);
        let mut fixed = Vec::new();
        if self.fix && !report.edits.is_empty() {
            fixed = fix::apply(&project.root, &report.edits)?;
            report = audit::run(&Store::open(project.clone()), &state);
        }
        let more = json!({"fixed": fixed, "fixable": report.edits, "limits": report.limits});
        self.findings
            .print_with(project, &report.findings, more, |file| {
                let source = text::read_inside(&project.root, file)?;
                Some(
                    source
                        .lines()
                        .map(|line| secrets::redact(line) + "\n")
                        .collect(),
                )
            })?;
        if self.findings.format == Format::Text {
            sum_up(&report, &fixed);
        }
        let mut levels = report.findings.iter().map(|finding| finding.severity);
        Ok(Outcome::clean_if(levels.all(|level| level > self.fail_on)))
    }
}

fn sum_up(report: &Report, fixed: &[Edit]) {
    for Edit {
        file,
        line,
        old,
        new,
        ..
    } in fixed
    {
        say!("{GOOD}Fixed{GOOD:#} {file}:{line}: {old} is now {new}");
    }
    if !report.edits.is_empty() {
        say!(
            "`precept audit --fix` can update {}.",
            text::count(report.edits.len(), "path")
        );
    }
    match (report.findings.is_empty(), report.files) {
        (true, 0) => return say!("There is no instruction file or store here to audit."),
        (true, files) => say!(
            "{GOOD}No findings{GOOD:#} in {}.",
            text::count(files, "file")
        ),
        (false, _) => {}
    }
    for limit in &report.limits {
        say!("{DIM}{limit}{DIM:#}");
    }
}
