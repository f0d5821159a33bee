//! `precept compact`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::cli::destination;
use crate::cli::output::{self, DIM, Format, FormatFlag};
use crate::ledger::handoff::{self, Brief};
use crate::say;
use crate::state::State;
use crate::store::Store;
use crate::sys::text;

#[derive(Args)]
pub struct Compact {
    /// Write the brief to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many of the latest conversations show the active areas
    #[arg(short, long, value_name = "N", default_value_t = 5)]
    sessions: usize,
    /// Print the brief alone, without the closing hint
    #[arg(long)]
    plain: bool,
    /// Replace FILE even if it is not an earlier brief
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    format: FormatFlag,
}

impl Compact {
    pub fn run(self) -> Result<()> {
        let store = Store::current()?;
        let brief = Brief::of(&store, &State::of(&store.project), self.sessions);
        output::warn_of_problems(&store);
        let content = match self.format.format {
            Format::Text => brief.markdown(),
            Format::Json => serde_json::to_string_pretty(&brief)? + "\n",
        };
        let tokens = text::tokens(&content);
        if let Some(file) = &self.output {
            let is_brief = |old: &str| {
                old.starts_with(handoff::TITLE)
                    || old.starts_with('{') && old.contains("\"last_commit\"")
            };
            destination::write(&store.project, file, &content, |old| {
                self.force || is_brief(old)
            })?;
            let wrote = serde_json::json!({"file": file, "tokens": tokens});
            return self.format.print(&wrote, |_| {
                say!("Wrote {} (about {tokens} tokens).", file.display())
            });
        }
        say!("{}", content.trim_end());
        if !self.plain && output::is_interactive() {
            output::aside(format_args!(
                "\n{DIM}About {tokens} tokens. Paste it into a new conversation, or save it with -o FILE.{DIM:#}"
            ));
        }
        Ok(())
    }
}
