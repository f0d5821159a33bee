use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::agent::Host;
use crate::cli::Outcome;
use crate::cli::output::{BAD, DIM, FormatFlag, GOOD, WARN};
use crate::say;
use crate::setup::doctor;
use crate::setup::install::health::Status;
use crate::state::State;
use crate::store::Store;

#[derive(Args)]
pub struct Arguments {
    /// The agents in which it must work; by default, those that have it
    #[arg(long = "agent", value_name = "AGENT", value_delimiter = ',')]
    agents: Vec<Host>,
    #[command(flatten)]
    format: FormatFlag,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let store = Store::current()?;
    let mut agents = arguments.agents.clone();
    if agents.is_empty() && Host::current() != Host::Claude {
        agents.push(Host::current());
    }
    let checks = doctor::examine(&store, &State::of(&store.project), &agents);
    let healthy = checks.iter().all(|check| check.status != Status::Failed);
    let report = json!({"healthy": healthy, "checks": checks});
    arguments.format.print(&report, |_| {
        for check in &checks {
            let (style, status) = match check.status {
                Status::Ok => (GOOD, "ok"),
                Status::Warning => (WARN, "warn"),
                Status::Failed => (BAD, "FAIL"),
            };
            let message = check.message.replace(char::is_control, " ");
            say!("{style}{status:4}{style:#}  {:9}  {message}", check.name);
            if let Some(remedy) = &check.remedy {
                say!("{:17}{DIM}Fix:{DIM:#} {remedy}", "");
            }
        }
    })?;
    Ok(Outcome::clean_if(healthy))
}
