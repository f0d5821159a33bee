//! The guard commands.

mod allow;
mod check;
mod rule;

use anyhow::Result;
use clap::Subcommand;

use super::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Check changes, the whole tree or a command against the rules and decisions
    Check(check::Check),
    /// Let the next call that a rule or decision would stop run once
    Allow(allow::Allow),
    /// Work with standing rules
    Rule(rule::Rules),
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Check(check) => check.run(),
            Self::Allow(allow) => allow.run(),
            Self::Rule(rules) => rules.run(),
        }
    }
}
