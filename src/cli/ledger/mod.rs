//! The ledger commands.

mod accept;
mod compact;
mod decide;
mod edit;
mod list;
mod questions;
mod remove;
pub(super) mod show;
mod supersede;
mod sync;

use anyhow::Result;
use clap::Subcommand;

use super::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Record a decision, so that it is sent when it matters and enforced
    Decide(Box<decide::Decide>),
    /// List the decisions
    #[command(name = "decide:list")]
    List(list::List),
    /// Show one decision in full, with its history
    #[command(name = "decide:show")]
    Show(show::Show),
    /// Change a decision
    #[command(name = "decide:edit")]
    Edit(Box<edit::Edit>),
    /// Put proposed decisions into effect, or a superseded one back
    #[command(name = "decide:accept")]
    Accept(accept::Accept),
    /// Retire a decision and keep it as history
    #[command(name = "decide:supersede")]
    Supersede(supersede::Supersede),
    /// Delete a decision
    #[command(name = "decide:remove")]
    Remove(remove::Remove),
    /// Write a handoff brief: active areas, decisions, recent commits and uncommitted work
    Compact(compact::Compact),
    /// Print the handoff brief, or save it in the store
    Handoff(compact::Handoff),
    /// Commit and push the store, or pull it, and nothing else
    Sync(sync::Options),
    /// Serve the MCP tools on stdin and stdout
    Mcp,
}

/// `precept decide list --all` fails on its flag, but the mistake is the word before it.
pub fn explain_misuse<T>(error: clap::Error) -> Result<T> {
    let words = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    let words = Vec::from_iter(words.take_while(|word| !word.starts_with('-')));
    if let [command, text @ ..] = &words[..]
        && command == "decide"
    {
        decide::refuse_subcommand(text)?;
    }
    error.exit()
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Decide(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Edit(command) => command.run(),
            Self::Accept(command) => command.run(),
            Self::Supersede(command) => command.run(),
            Self::Remove(command) => command.run(),
            Self::Compact(command) => command.run(),
            Self::Handoff(command) => command.run(),
            Self::Sync(command) => return command.run(),
            Self::Mcp => crate::mcp::serve(),
        }?;
        Ok(Outcome::Clean)
    }
}
