//! `precept log promote`

use anyhow::Result;
use clap::Args;

use super::{Target, Which};
use crate::cli::output::{self, FormatFlag};
use crate::store::{Decision, Store, conflict};
use crate::sys::glob;
use crate::{ledger, say};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    which: Which,
    /// What the decision rules out, which the guard then watches for
    #[arg(long, value_delimiter = ',')]
    rejected: Vec<String>,
    /// Tags beside the entry's own
    #[arg(long, value_delimiter = ',')]
    tags: Vec<String>,
    /// Other words for the subject, so that a paraphrase finds it
    #[arg(long, value_delimiter = ',')]
    aliases: Vec<String>,
    /// Globs that scope the decision
    #[arg(long)]
    paths: Vec<String>,
    #[command(flatten)]
    format: FormatFlag,
}

pub(super) fn run(arguments: Arguments, target: &Target<'_>) -> Result<()> {
    let paths = arguments.paths.iter();
    let record = |mut draft: Decision| {
        draft.tags.extend(arguments.tags);
        draft.rejected = arguments.rejected;
        draft.aliases = arguments.aliases;
        draft.paths = paths.flat_map(|list| glob::split_list(list)).collect();
        Ok(ledger::record(&target.store.project, draft)?.decision)
    };
    let decision = (target.open()?).promote(&arguments.which.selector(false), record)?;
    for conflict in conflict::with(&decision, Store::current()?.decisions()) {
        output::warn(conflict.describe());
    }
    arguments.format.print(&decision, |decision| {
        let file = target.store.project.display(&decision.file);
        say!("Moved to the ledger as {} ({file}).", decision.id);
    })
}
