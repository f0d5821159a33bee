//! `precept allow`: one exception to a check.

use anyhow::{Result, ensure};
use clap::Args;

use crate::cli::Outcome;
use crate::cli::output::{FormatFlag, GOOD};
use crate::guard::exceptions::{self, ALLOWANCE_MINUTES, Allowed};
use crate::say;
use crate::state::State;
use crate::store::Store;

#[derive(Args)]
pub struct Allow {
    /// The rule's tag or the decision's id, as the stop gave it
    #[arg(value_name = "TAG-OR-ID")]
    name: String,
    #[command(flatten)]
    format: FormatFlag,
}

impl Allow {
    pub fn run(self) -> Result<Outcome> {
        let store = Store::current()?;
        let state = State::of(&store.project);
        let id = exceptions::find(&store, &state, &self.name)?;
        let grant = |allowed: &mut Allowed| allowed.grant(&store.project, &id);
        ensure!(
            state.user_memory().update(grant).saved,
            "cannot write to Precept's state folder, so nothing is allowed; run this in a terminal of your own"
        );
        let report = serde_json::json!({"allowed": id, "minutes": ALLOWANCE_MINUTES});
        self.format.print(&report, |_| {
            say!("{GOOD}Allowed{GOOD:#} once: the next call that {id} would stop runs, if it comes within {ALLOWANCE_MINUTES} minutes.");
        })?;
        Ok(Outcome::clean_if(true))
    }
}
