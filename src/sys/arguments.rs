//! Reads one of Precept's own command lines without running it.

use clap::{Parser, Subcommand};

#[derive(Parser)]
struct Line<C: Subcommand> {
    #[command(subcommand)]
    command: C,
    #[arg(long = "format", global = true)]
    _format: Option<String>,
}

/// The first of `words` is passed over. `None` for another command, or one that would be refused.
pub fn subcommand<'a, C: Subcommand>(words: impl IntoIterator<Item = &'a str>) -> Option<C> {
    Some(Line::<C>::try_parse_from(words).ok()?.command)
}
