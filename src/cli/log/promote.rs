//! `precept log promote`

use anyhow::Result;
use clap::Args;

use super::{Target, Which};
use crate::cli::ledger::show;
use crate::cli::output::{self, Format, FormatFlag};
use crate::ledger::report::Report;
use crate::store::Decision;
use crate::store::decision::Details;
use crate::{ledger, say};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    details: Details,
    #[command(flatten)]
    format: FormatFlag,
}

pub(super) fn run(arguments: Arguments, target: &Target<'_>) -> Result<()> {
    let project = &target.store.project;
    let mut ledger = None;
    let record = |mut draft: Decision| {
        arguments.details.apply(&mut draft, true)?;
        let layer = project.writable_layer();
        let (own, recorded) = ledger::add(project, layer, |changes| changes.record(draft.clone()))?;
        ledger = Some(own.unlock());
        Ok(recorded.decision)
    };
    let decision = (target.open()?).promote(&arguments.which.selector(false), record)?;
    arguments.format.print(&decision, |decision| {
        let file = project.display(&decision.file);
        say!("Moved to the ledger as {} ({file}).", decision.id);
    })?;
    let report = ledger
        .as_ref()
        .map(|ledger| Report::of_saved(&decision, None, ledger));
    if let Some(report) = &report {
        if arguments.format.format == Format::Text {
            show::rows(report.reading.rows());
        }
        report.notes().iter().for_each(output::warn);
    }
    Ok(())
}
