//! `precept compact`, and `precept handoff`, which can write nowhere but in the store

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use crate::cli::destination;
use crate::cli::output::{self, DIM, Format, FormatFlag};
use crate::ledger::handoff::{self, Brief};
use crate::say;
use crate::state::State;
use crate::store::Store;
use crate::sys::{json, text};

#[derive(Args)]
pub struct Compact {
    /// Write the brief to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace FILE even if it is not an earlier brief
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    content: Content,
}

#[derive(Args)]
pub struct Handoff {
    /// Write the brief to handoff.md in the store
    #[arg(long, conflicts_with = "format")]
    save: bool,
    #[command(flatten)]
    content: Content,
}

#[derive(Args)]
struct Content {
    /// Where the work stands, to go at the end of the brief
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    notes: Option<String>,
    /// How many of the latest conversations show the active areas
    #[arg(short, long, value_name = "N", default_value_t = 5)]
    sessions: usize,
    /// Print the brief alone, without the closing hint
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    format: FormatFlag,
}

impl Compact {
    pub fn run(self) -> Result<()> {
        self.content
            .deliver(&Store::current()?, self.output.as_deref(), self.force)
    }
}

impl Handoff {
    pub fn run(self) -> Result<()> {
        let store = Store::current()?;
        let layer = store.project.writable_layer();
        let file = layer.folder.join(handoff::FILE);
        ensure!(
            !self.save || !file.is_symlink() && !layer.folder.is_symlink(),
            "{} is reached through a link; to write there, run `precept compact -o FILE`",
            store.project.display(&file)
        );
        self.content
            .deliver(&store, self.save.then_some(&file), false)
    }
}

impl Content {
    fn deliver(&self, store: &Store, file: Option<&Path>, force: bool) -> Result<()> {
        let brief = Brief::of(store, &State::of(&store.project), self.sessions);
        output::warn_of_problems(store);
        let old = file.and_then(|own| text::read(&store.project.cwd.join(own)).ok()?);
        let (content, is_renewal) = match self.format.format {
            Format::Text => {
                let new = handoff::with_notes(brief.markdown(), self.notes.as_deref());
                match old.filter(|old| handoff::is_brief(old)) {
                    Some(old) => (handoff::renewed(&old, &new, store.decisions()), true),
                    None => (new, false),
                }
            }
            Format::Json => {
                let old = old.and_then(|old| serde_json::from_str::<json::Object>(&old).ok());
                let old = old.filter(|old| old.contains_key("last_commit"));
                let mut object = old.clone().unwrap_or_default();
                object.append(&mut serde_json::from_value(serde_json::to_value(&brief)?)?);
                object.extend(self.notes.clone().map(|own| ("notes".into(), own.into())));
                (serde_json::to_string_pretty(&object)? + "\n", old.is_some())
            }
        };
        let tokens = text::tokens(&content);
        if let Some(file) = file {
            destination::write(&store.project, file, &content, |_| force || is_renewal)?;
            let wrote = serde_json::json!({"file": file, "tokens": tokens});
            return self.format.print(&wrote, |_| {
                say!(
                    "Wrote {} (about {tokens} tokens).",
                    store.project.display(file)
                )
            });
        }
        say!("{}", content.trim_end());
        if !self.plain && output::is_interactive() {
            output::aside(format_args!(
                "\n{DIM}About {tokens} tokens. Paste it into a new conversation, or save it with `precept compact -o FILE`.{DIM:#}"
            ));
        }
        Ok(())
    }
}
