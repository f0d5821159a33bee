//! Reading the transcripts with a progress bar, and quoting from them.

use indicatif::{ProgressBar, ProgressStyle};

use crate::agent::history::{History, Transcripts};
use crate::cli::output::{self, DIM};
use crate::learn::suggest::Quote;
use crate::say;
use crate::store::Project;
use crate::sys::text::flat;

pub const NO_PROMPTS: &str = "No history yet: Claude Code has no transcript of a prompt typed in this project. Work in it for a while, then run this again.";

pub fn read(project: &Project) -> History {
    let transcripts = Transcripts::of(project);
    let bar = bar("Reading transcripts", transcripts.bytes());
    let history = transcripts.read(|bytes| bar.inc(bytes));
    bar.finish_and_clear();
    for file in &history.unreadable {
        output::warn(format_args!("cannot read {}", project.display(file)));
    }
    history
}

/// On stderr, and only on a terminal.
pub fn bar(task: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:30} {percent}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length)
        .with_style(style)
        .with_message(task)
}

pub fn quote(quotes: &[Quote]) {
    for Quote { date, text } in quotes {
        let date = date.map(|date| format!("{date} ")).unwrap_or_default();
        say!("    {DIM}{date}{DIM:#}\"{}\"", flat(text));
    }
}
