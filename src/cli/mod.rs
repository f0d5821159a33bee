//! The command line: parsing and printing only. One folder a job, one file a command.

mod audit;
mod destination;
mod findings;
mod guard;
mod help;
mod install;
mod learn;
mod ledger;
mod log;
pub mod output;
mod remind;
mod setup;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Makes a project's rules and decisions hold in Claude Code.
#[derive(Parser)]
#[command(name = "precept", version, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a process makes one")]
enum Command {
    #[command(flatten)]
    Install(install::Command),
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Remind(remind::Command),
    #[command(flatten)]
    Ledger(ledger::Command),
    #[command(flatten)]
    Guard(guard::Command),
    #[command(flatten)]
    Audit(audit::Command),
    #[command(flatten)]
    Log(log::Command),
    #[command(flatten)]
    Learn(learn::Command),
    /// Answer one Claude Code hook event from stdin
    Hook,
}

/// How a command that ran to its end came out. An error is exit 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// Exit 0.
    Clean,
    /// Exit 1: findings, or a failed check.
    Findings,
}

impl Outcome {
    pub fn clean_if(clean: bool) -> Self {
        if clean { Self::Clean } else { Self::Findings }
    }
}

pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let is_help = |word: &OsString| word == "help" || word == "--help" || word == "-h";
    // Only then is the grouped list worth building. Clap prints it and exits.
    if arguments.iter().all(is_help) {
        help::grouped().get_matches();
    }
    let command = Cli::try_parse()
        .map(|cli| cli.command)
        .or_else(ledger::explain_misuse);
    match command.and_then(run) {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<Outcome> {
    match command {
        Command::Install(command) => command.run(),
        Command::Setup(command) => command.run(),
        Command::Remind(command) => command.run(),
        Command::Ledger(command) => command.run(),
        Command::Guard(command) => command.run(),
        Command::Audit(command) => command.run(),
        Command::Log(command) => command.run(),
        Command::Learn(command) => command.run(),
        Command::Hook => {
            crate::hook::main();
            Ok(Outcome::Clean)
        }
    }
}
