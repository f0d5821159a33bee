//! `precept decide:edit`

use anyhow::{Result, ensure};
use clap::Args;

use super::{questions, show};
use crate::cli::output::{self, FormatFlag};
use crate::ledger::Ledger;
use crate::ledger::report::Report;
use crate::store::decision::{Details, id, request};
use crate::store::{Project, Store};

#[derive(Args)]
#[group(skip)]
pub struct Edit {
    #[command(flatten)]
    request: request::Edit,
    #[command(flatten)]
    format: FormatFlag,
}

impl Edit {
    pub fn run(self) -> Result<()> {
        let Self {
            mut request,
            format,
        } = self;
        let project = Project::current()?;
        if request.text.is_none() && request.details == Details::default() {
            // Read without the lock, which must not be held while a person thinks.
            let store = Store::open(project.clone());
            let known = id::find(store.decisions(), &request.id)?;
            ensure!(
                output::is_interactive(),
                "say what to change, with a flag such as --text, --reason or --rejected"
            );
            request.text = Some(questions::ask("Decision", &known.title)?);
            questions::complete(&mut request.details, known)?;
            request.id.clone_from(&known.id);
        }
        let mut ledger = Ledger::open(&project)?;
        let after = ledger.apply(|changes| request.apply(changes))?;
        let ledger = ledger.unlock();
        let before = id::find(ledger.store.decisions(), &after.id)?;
        let verb = if after == *before {
            "No change to"
        } else {
            "Changed"
        };
        show::print(
            &ledger.store,
            verb,
            &[Report::of_edited(&after, before, &ledger)],
            format,
        )
    }
}
