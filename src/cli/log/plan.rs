//! `precept log plan`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::Target;
use crate::audit;
use crate::cli::output::{BOLD, DIM, FormatFlag};
use crate::learnings::entry;
use crate::log::plan::{Plan, Step};
use crate::say;
use crate::state::State;
use crate::sys::clock;

/// The diff shows every entry of a mechanical step, and JSON every entry of all.
const MAX_LISTED: usize = 12;

#[derive(Args)]
pub struct Arguments {
    /// Do the steps that need no judgement
    #[arg(long)]
    apply: bool,
    #[command(flatten)]
    format: FormatFlag,
}

pub(super) fn run(arguments: &Arguments, target: &Target<'_>) -> Result<()> {
    let findings = audit::run(target.store, &State::of(&target.store.project)).findings;
    let logbook = target.open()?;
    let (file, exists) = (logbook.name().to_owned(), logbook.log().exists());
    let Plan { steps, changes } = logbook.plan(&target.config, clock::today(), &findings)?;
    if arguments.apply {
        changes.write()?;
    }
    // A pager must not hold the lock.
    drop(logbook);
    let report =
        json!({"file": file, "has_log": exists, "applied": arguments.apply, "steps": steps});
    arguments.format.print(&report, |_| {
        for (index, step) in steps.iter().enumerate() {
            describe(index + 1, step, arguments.apply);
        }
        if !exists {
            say!("{file} has no Decisions & Learnings log; `precept log init` adds one.");
        } else if steps.is_empty() {
            say!("The log in {file} needs nothing.");
        } else if !arguments.apply && steps.iter().any(|step| step.mechanical) {
            super::preview(&changes, arguments.format);
            say!("Nothing was changed. Do the steps that need judgement, then add --apply for the rest.");
        }
    })
}

fn describe(number: usize, step: &Step, applied: bool) {
    let state = match (step.mechanical, applied) {
        (true, true) => "done",
        (true, false) => "--apply does this",
        (false, _) => "needs judgement",
    };
    let subject = match step.entries.len() {
        0 => String::new(),
        count => format!(" {}", entry::count(count)),
    };
    let Step { action, reason, .. } = step;
    say!("{number}. {BOLD}{action:?}{subject}{BOLD:#}: {reason} {DIM}({state}){DIM:#}");
    if let Some(remedy) = &step.remedy {
        for entry in step.entries.iter().take(MAX_LISTED) {
            say!("     {entry}");
        }
        if step.entries.len() > MAX_LISTED {
            say!("     and {} more", step.entries.len() - MAX_LISTED);
        }
        say!("   {remedy}");
    }
}
