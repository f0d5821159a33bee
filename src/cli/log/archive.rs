//! `precept log archive`

use anyhow::{Context, Result};
use chrono::NaiveDate;
use clap::Args;
use serde_json::json;

use super::Target;
use crate::cli::output::FormatFlag;
use crate::learnings::{entry, pruning};
use crate::log::Move;
use crate::say;
use crate::sys::clock;

#[derive(Args)]
pub struct Arguments {
    /// Archive entries of this day and earlier [default: the end of the last quarter with no recent day]
    #[arg(long, value_name = "DATE", value_parser = super::date)]
    cutoff: Option<NaiveDate>,
    /// Make the change; without this it is only shown
    #[arg(long)]
    apply: bool,
    #[command(flatten)]
    format: FormatFlag,
}

pub(super) fn run(arguments: &Arguments, target: &Target<'_>) -> Result<()> {
    let cutoff = (arguments.cutoff)
        .or_else(|| pruning::usual_cutoff(&target.config, clock::today()))
        .context("give a `--cutoff`")?;
    let logbook = target.open()?;
    let file = logbook.name().to_owned();
    let (moves, changes) = logbook.archive(cutoff)?;
    if arguments.apply {
        changes.write()?;
    }
    // A pager must not hold the lock.
    drop(logbook);
    if !arguments.apply {
        super::preview(&changes, arguments.format);
    }
    let report =
        json!({"file": file, "cutoff": cutoff, "applied": arguments.apply, "archives": moves});
    arguments.format.print(&report, |_| {
        let verb = if arguments.apply {
            "Moved"
        } else {
            "Would move"
        };
        for Move { file, entries } in &moves {
            say!("{verb} {} to {file}.", entry::count(*entries));
        }
        if moves.is_empty() {
            say!("{file} has no entries dated {cutoff} or earlier.");
        } else if !arguments.apply {
            say!("Nothing was changed. Add --apply to do it.");
        }
    })
}
