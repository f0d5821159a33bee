//! `precept log init`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::Target;
use crate::cli::output::FormatFlag;
use crate::say;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    format: FormatFlag,
}

pub(super) fn run(arguments: &Arguments, target: &Target<'_>) -> Result<()> {
    let logbook = target.open()?;
    let file = logbook.name().to_owned();
    let created = logbook.init(&target.config)?;
    let report = json!({"file": file, "created": created});
    arguments.format.print(&report, |_| match created {
        true => say!("Added a Decisions & Learnings log to {file}."),
        false => say!("{file} has a Decisions & Learnings log already."),
    })
}
