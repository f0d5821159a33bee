//! The commands that show what reaches the model.

mod demo;
mod explain;
mod list;

use anyhow::Result;
use clap::Subcommand;

use super::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// Play a short conversation on an example project, and show what the model would get
    Demo,
    /// Show the active rules, domains and decisions, with what each costs
    List(list::Arguments),
    /// Show what a prompt or a call would send, which words caused it, and what just missed
    Explain(explain::Arguments),
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Demo => demo::run()?,
            Self::List(arguments) => list::run(&arguments)?,
            Self::Explain(arguments) => explain::run(&arguments)?,
        }
        Ok(Outcome::Clean)
    }
}
