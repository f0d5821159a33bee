//! `precept decide:accept`

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::show;
use crate::cli::output::FormatFlag;
use crate::ledger::Ledger;
use crate::ledger::report::Report;
use crate::say;
use crate::store::Project;
use crate::store::decision::request;

#[derive(Args)]
#[group(skip)]
pub struct Accept {
    #[command(flatten)]
    request: request::Accept,
    #[command(flatten)]
    format: FormatFlag,
}

impl Accept {
    pub fn run(self) -> Result<()> {
        let mut ledger = Ledger::open(&Project::current()?)?;
        let accepted = ledger.apply(|changes| self.request.apply(changes))?;
        if accepted.is_empty() {
            return self.format.print(&json!({"decisions": []}), |_| {
                say!("No decision is waiting to be accepted.")
            });
        }
        let ledger = ledger.unlock();
        let reports = Vec::from_iter(
            accepted
                .iter()
                .map(|own| Report::of_saved(own, None, &ledger)),
        );
        show::print(&ledger.store, "Accepted", &reports, self.format)
    }
}
