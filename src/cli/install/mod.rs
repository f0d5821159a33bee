//! The commands that put Precept on a machine and take it off.

mod completions;
mod plugin;
mod uninstall;

use anyhow::Result;
use clap::Subcommand;

use super::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Install the plugin into Claude Code, Codex or Copilot CLI, or upgrade it
    Install(plugin::Install),
    /// Remove Precept from your agents; rules, decisions and history stay
    Uninstall(uninstall::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Install(command) => command.run(),
            Self::Uninstall(arguments) => uninstall::run(&arguments),
            Self::Completions(command) => command.run(),
        }
    }
}
