//! The setup commands.

mod add;
mod adopt;
mod doctor;
mod import;
mod init;
mod install_hook;
mod install_mcp;
mod items;
mod team;

use anyhow::Result;
use clap::Subcommand;

use super::Outcome;
use crate::setup::wiring::hooks::Events;

#[derive(Subcommand)]
pub enum Command {
    /// Detect the project's stack and write a small store for it
    Init(init::Arguments),
    /// List the directives of CLAUDE.md, and which of them are checked
    Adopt(adopt::Arguments),
    /// Add a pack of guidance and checks, or list the packs
    Add(add::Arguments),
    /// Bring in an inject-rules.txt, hookify rules or ADRs, and retire the old hooks
    Import(import::Arguments),
    /// Check that Precept is working here, and say how to fix what is not
    Doctor(doctor::Arguments),
    /// Register every hook in Claude Code's settings, for use without the plugin
    InstallHook(install_hook::Arguments),
    /// Register only the hooks that guard edits and commands
    InstallMonitor(install_hook::Arguments),
    /// Register the MCP server, for use without the plugin
    InstallMcp(install_mcp::Arguments),
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Init(arguments) => init::run(&arguments),
            Self::Adopt(arguments) => adopt::run(&arguments),
            Self::Add(arguments) => add::run(&arguments),
            Self::Import(arguments) => import::run(&arguments),
            Self::Doctor(arguments) => doctor::run(&arguments),
            Self::InstallHook(arguments) => install_hook::run(&arguments, Events::All),
            Self::InstallMonitor(arguments) => install_hook::run(&arguments, Events::Tools),
            Self::InstallMcp(arguments) => install_mcp::run(&arguments),
        }
    }
}
