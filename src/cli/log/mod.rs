//! The log commands.

mod add;
mod archive;
mod init;
mod plan;
mod promote;
mod strike;

use std::path::PathBuf;

use anyhow::Result;
use chrono::NaiveDate;
use clap::{Args, Subcommand};

use super::Outcome;
use super::output::{self, Format, FormatFlag};
use crate::learnings::entry;
use crate::log::{Choice, Logbook, Rewrites, Selector};
use crate::store::Store;
use crate::store::config::Config;

#[derive(Subcommand)]
pub enum Command {
    /// Keep the Decisions & Learnings log in CLAUDE.md
    #[command(arg_required_else_help = true)]
    Log {
        #[command(subcommand)]
        action: Action,
        /// Use the log in CLAUDE.local.md, which is kept out of git
        #[arg(long, global = true)]
        local: bool,
        /// Use the log in this file
        #[arg(long, global = true, conflicts_with = "local")]
        file: Option<PathBuf>,
    },
}

#[derive(Subcommand)]
pub enum Action {
    /// Add the log's sections to the project's instruction file
    Init(init::Arguments),
    /// Add an entry
    Add(add::Arguments),
    /// Strike through an entry that no longer holds
    Strike(strike::Arguments),
    /// Move an entry to the ledger, where it is sent on demand and enforced
    Promote(promote::Arguments),
    /// Move old entries to docs/decisions/YYYY-Qn.md
    Archive(archive::Arguments),
    /// List what to strike, merge, graduate, split, age and archive
    Plan(plan::Arguments),
}

/// The log that a command works on.
struct Target<'a> {
    store: &'a Store,
    config: Config,
    choice: Choice<'a>,
}

impl<'a> Target<'a> {
    fn open(&self) -> Result<Logbook<'a>> {
        Logbook::open(&self.store.project, self.choice)
    }
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        let Self::Log {
            action,
            local,
            file,
        } = self;
        let store = Store::current()?;
        let (config, problems) = Config::load(&store);
        output::warn_of_problems(&store);
        for problem in problems {
            output::warn(problem.describe(&store.project.root));
        }
        let choice = match &file {
            Some(file) => Choice::File(file),
            None if local => Choice::Local,
            None => Choice::Shared,
        };
        let target = Target {
            store: &store,
            config,
            choice,
        };
        match action {
            Action::Init(arguments) => init::run(&arguments, &target),
            Action::Add(arguments) => add::run(&arguments, &target),
            Action::Strike(arguments) => strike::run(arguments, &target),
            Action::Promote(arguments) => promote::run(arguments, &target),
            Action::Archive(arguments) => archive::run(&arguments, &target),
            Action::Plan(arguments) => plan::run(&arguments, &target),
        }?;
        Ok(Outcome::Clean)
    }
}

/// How `strike` and `promote` are told which entry.
#[derive(Args)]
struct Which {
    /// The entry's date, tag or words of its text; it must match each
    #[arg(value_name = "WHICH", required_unless_present = "line")]
    terms: Vec<String>,
    /// The entry on this line of the file
    #[arg(long)]
    line: Option<usize>,
}

impl Which {
    fn selector(self, all: bool) -> Selector {
        let Self { terms, line } = self;
        Selector { terms, line, all }
    }
}

fn date(text: &str) -> Result<NaiveDate, &'static str> {
    entry::parse_date(text.trim()).ok_or("expected a real date, as YYYY-MM-DD")
}

/// Shows what `--apply` would change.
fn preview(changes: &Rewrites, format: FormatFlag) {
    if format.format == Format::Text {
        for change in changes.iter() {
            output::diff(
                &change.name,
                change.old.as_deref().unwrap_or_default(),
                &change.new,
            );
        }
    }
}
