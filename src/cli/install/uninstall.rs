use anyhow::Result;
use clap::Args;

use super::plugin;
use crate::agent::Host;
use crate::cli::{Outcome, output};
use crate::say;
use crate::setup::{install, wiring};
use crate::store::Project;
use crate::sys::paths;

#[derive(Args)]
pub struct Arguments {
    /// The agents to remove it from
    #[arg(
        long = "agent",
        value_name = "AGENT",
        value_delimiter = ',',
        default_value = "claude,codex,copilot"
    )]
    agents: Vec<Host>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let project = Project::current()?;
    let unwired = match arguments.agents.contains(&Host::Claude) {
        true => wiring::unregister(&project.root)?,
        false => wiring::Unregistered::default(),
    };
    for (what, file) in &unwired.removed {
        say!("Removed {what} from {}.", project.display(file));
    }
    for problem in &unwired.problems {
        output::warn(problem.describe(&project.root));
    }
    let done = install::uninstall(&arguments.agents)?;
    for (host, id) in &done.unregistered {
        say!("Removed {id} from {}.", host.name());
    }
    for folder in &done.deleted {
        say!("Deleted {}.", folder.display());
    }
    for (host, lines) in &done.to_type {
        say!(
            "Type this {}, then run `precept uninstall` again:\n",
            plugin::place(*host)
        );
        plugin::print_commands(lines);
    }
    if !done.to_type.is_empty() {
        return Ok(Outcome::Findings);
    }
    if done.unregistered.is_empty() && done.deleted.is_empty() && unwired.removed.is_empty() {
        say!("The plugin is not installed.");
    } else {
        say!("Restart any open conversation. Your rules and decisions stay where they are.");
    }
    if let Some(state) = paths::state_folder().filter(|state| state.exists()) {
        say!(
            "Usage history stays in {}, which is safe to delete.",
            state.display()
        );
    }
    Ok(Outcome::Clean)
}
