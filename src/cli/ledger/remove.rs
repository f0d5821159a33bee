//! `precept decide:remove`

use anyhow::Result;
use clap::Args;

use super::show;
use crate::cli::output::{self, BOLD, FormatFlag};
use crate::ledger::Ledger;
use crate::say;
use crate::store::decision::request;
use crate::store::{Project, Store};

#[derive(Args)]
#[group(skip)]
pub struct Remove {
    #[command(flatten)]
    request: request::Remove,
    #[command(flatten)]
    format: FormatFlag,
}

impl Remove {
    pub fn run(self) -> Result<()> {
        let project = Project::current()?;
        let removed = Ledger::open(&project)?.apply(|changes| changes.remove(&self.request.id))?;
        let store = Store::open(project);
        if let Some(other) = store.active_decisions().find(|own| own.id == removed.id) {
            output::warn(format_args!(
                "{} has the same id, and is in effect now; `precept decide:supersede` retires it",
                store.project.display(&other.file)
            ));
        }
        // In full, so that one removed by mistake can be typed in again.
        self.format.print(&removed, |removed| {
            say!("Removed {BOLD}{}{BOLD:#}", removed.id.escape_debug());
            show::rows(show::fields(removed, store.project.display(&removed.file)));
        })
    }
}
