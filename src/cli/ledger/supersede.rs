//! `precept decide:supersede`

use anyhow::Result;
use clap::Args;

use super::{questions, show};
use crate::cli::output::{self, FormatFlag};
use crate::ledger::Ledger;
use crate::ledger::report::Report;
use crate::store::decision::{id, request};
use crate::store::{Project, Store};

#[derive(Args)]
#[group(skip)]
pub struct Supersede {
    #[command(flatten)]
    request: request::Supersede,
    #[command(flatten)]
    format: FormatFlag,
}

impl Supersede {
    pub fn run(self) -> Result<()> {
        let request::Supersede { mut id, mut by } = self.request;
        let project = Project::current()?;
        if by.is_none() && output::is_interactive() {
            id = id::find(Store::open(project.clone()).decisions(), &id)?
                .id
                .clone();
            let question = format!("Id of the decision that replaces {id} (Enter for none)");
            by = Some(questions::ask(&question, "")?).filter(|answer| !answer.is_empty());
        }
        let mut ledger = Ledger::open(&project)?;
        let retired = ledger.supersede(&id, by.as_deref())?;
        let ledger = ledger.unlock();
        if let Some(successor) = retired
            .successor(ledger.decisions())
            .filter(|own| !own.is_active())
        {
            output::warn(format_args!(
                "{} is {}, so neither decision is in effect",
                successor.id,
                successor.status.name()
            ));
        }
        let report = Report::of_saved(&retired, Some(&retired), &ledger);
        show::print(&ledger.store, "Superseded", &[report], self.format)
    }
}
