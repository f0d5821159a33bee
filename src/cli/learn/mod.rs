//! The commands that measure, evaluate and improve.

mod eval;
mod fit;
mod health;
mod improve;
mod report;
mod seed;
mod silent;
mod stats;
mod suggest;

use anyhow::Result;
use clap::{Args, Subcommand};

use super::Outcome;
use crate::state::State;
use crate::state::events::RETENTION_DAYS;
use crate::state::usage::Usage;
use crate::store::Store;

const NO_EVENTS: &str = "No history yet: it builds up as you use Claude Code in this project. If you have, `precept doctor` checks that the hooks fire.";
const NO_DECISIONS: &str = "No decisions are in effect. `precept decide TEXT` records one.";

#[derive(Subcommand)]
pub enum Command {
    /// Show what fired, the tokens sent, and violations by week
    Stats(stats::Options),
    /// Write one HTML page on tokens, violations, decisions and audit findings
    Report(report::Options),
    /// Show each decision's fires, violations, overrides and hold rate
    #[command(name = "decide:health")]
    Health(health::Options),
    /// Find the decisions that never fire
    #[command(name = "decide:audit")]
    Silent(silent::Options),
    /// Run the cases in evals/ through the matcher and the guard
    Eval(eval::Options),
    /// Write passing eval cases for every domain, decision and rule check
    #[command(name = "eval:seed")]
    Seed(seed::Options),
    /// Fit the matcher's weights to the eval cases of several projects
    #[command(name = "eval:fit", hide = true)]
    Fit(fit::Options),
    /// Find repeated corrections and unguided topics in this project's conversations
    Suggest(suggest::Options),
    /// Propose boosts, keywords and aliases, each tried against the evals
    Improve(improve::Options),
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        let store = Store::current()?;
        let outcome = match self {
            Self::Stats(command) => command.run(&store),
            Self::Health(command) => command.run(&store),
            Self::Silent(command) => command.run(&store),
            Self::Eval(command) => command.run(&store),
            Self::Improve(command) => command.run(&store),
            Self::Seed(command) => command.run(&store),
            Self::Fit(command) => command.run(),
            Self::Report(command) => command.run(&store),
            Self::Suggest(command) => command.run(&store),
        };
        super::output::warn_of_problems(&store);
        outcome
    }
}

/// The `--days` flag of the commands that read the event log.
#[derive(Args)]
struct Period {
    /// How far back to look
    #[arg(long, value_name = "N", default_value_t = RETENTION_DAYS, value_parser = 1..=RETENTION_DAYS)]
    days: i64,
}

impl Period {
    fn usage(&self, store: &Store) -> Usage {
        Usage::of(&State::of(&store.project), self.days)
    }
}
