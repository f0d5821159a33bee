//! `precept decide:show`, and how the other commands show a decision.

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::cli::output::{self, BOLD, DIM, FormatFlag, GOOD, WARN};
use crate::ledger::report::Report;
use crate::say;
use crate::store::decision::id;
use crate::store::{Decision, Status, Store};

#[derive(Args)]
pub struct Show {
    /// The decision's id, or the start of it
    id: String,
    #[command(flatten)]
    format: FormatFlag,
}

impl Show {
    pub fn run(self) -> Result<()> {
        let store = Store::current()?;
        let found = id::find(store.decisions(), &self.id);
        output::warn_of_problems(&store);
        let mut decision = found?.clone();
        // Chuck links a superseded decision to its successor, but not back.
        for earlier in store.decisions() {
            if earlier.superseded_by.as_ref() == Some(&decision.id)
                && !decision.supersedes.contains(&earlier.id)
            {
                decision.supersedes.push(earlier.id.clone());
            }
        }
        let report = Report::of(&decision, &store, store.decisions());
        self.format.print(&report, |report| {
            say!("{BOLD}{}{BOLD:#}", decision.id);
            in_full(report);
        })
    }
}

/// Shows decisions that were just saved.
pub fn print(store: &Store, verb: &str, reports: &[Report<'_>], format: FormatFlag) -> Result<()> {
    output::warn_of_problems(store);
    let json = match reports {
        [one] => json!(one),
        several => json!({"decisions": several}),
    };
    format.print(&json, |_| {
        for report in reports {
            say!("{GOOD}{verb}{GOOD:#} {BOLD}{}{BOLD:#}", report.decision.id);
            in_full(report);
        }
    })
}

fn in_full(report: &Report<'_>) {
    rows(fields(report.decision, report.file.clone()));
    if report.decision.status != Status::Superseded {
        rows(report.reading.rows());
    }
    for note in report.notes() {
        say!("{WARN}{note}{WARN:#}");
    }
}

pub fn fields(decision: &Decision, file: String) -> Vec<(&'static str, String)> {
    let optional = |text: &Option<String>| text.clone().unwrap_or_default();
    let since = decision
        .superseded_on
        .as_ref()
        .map(|day| format!(" since {day}"));
    vec![
        ("decision", decision.title.clone()),
        ("rejected", decision.rejected.join(", ")),
        ("reason", decision.reason.clone()),
        ("constraints", decision.constraints.join("\n")),
        ("tags", decision.tags.join(", ")),
        ("aliases", decision.aliases.join(", ")),
        ("paths", decision.paths.join(", ")),
        (
            "enforce",
            optional(&decision.enforce.map(|level| level.to_string())),
        ),
        ("project", optional(&decision.project)),
        ("date", decision.date.clone()),
        (
            "status",
            format!("{}{}", decision.status.name(), optional(&since)),
        ),
        ("replaced by", optional(&decision.superseded_by)),
        ("replaces", decision.supersedes.join(", ")),
        ("source", optional(&decision.source)),
        ("file", file),
    ]
}

pub fn rows(rows: Vec<(&str, String)>) {
    for (label, value) in rows {
        if !value.is_empty() {
            say!(
                "  {DIM}{label:<11}{DIM:#}  {}",
                value.replace('\n', "\n               ")
            );
        }
    }
}
