//! `precept suggest`

use anyhow::Result;
use clap::Args;

use indicatif::{ProgressBar, ProgressStyle};

use crate::agent::history::Transcripts;
use crate::cli::Outcome;
use crate::cli::output::{self, BOLD, DIM, FormatFlag};
use crate::learn::suggest::{Evidence, Quote, Suggestions};
use crate::say;
use crate::store::Store;
use crate::sys::text::{count, flat};

const NO_PROMPTS: &str = "No history yet: Claude Code has no transcript of a prompt typed in this project. Work in it for a while, then run this again.";

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    format: FormatFlag,
}

impl Options {
    pub fn run(self, store: &Store) -> Result<Outcome> {
        let transcripts = Transcripts::of(&store.project);
        let style = ProgressStyle::with_template("Reading transcripts {bar:30} {percent}%")?;
        let bar = ProgressBar::new(transcripts.bytes()).with_style(style);
        let history = transcripts.read(|bytes| bar.inc(bytes));
        bar.finish_and_clear();
        for file in &history.unreadable {
            output::warn(format_args!("cannot read {}", store.project.display(file)));
        }
        self.format
            .print(&Suggestions::of(store, &history), print)?;
        Ok(Outcome::Clean)
    }
}

fn print(report: &Suggestions) {
    if report.prompts == 0 {
        say!("{NO_PROMPTS}");
    } else {
        let newest = if report.older_prompts_left_out {
            "the newest "
        } else {
            ""
        };
        say!(
            "Read {newest}{} from {}.",
            count(report.prompts, "prompt"),
            count(report.conversations, "conversation")
        );
    }
    if report.scripted_runs_left_out > 0 {
        say!(
            "{DIM}Left out as scripted: {} of `claude -p` with a single prompt.{DIM:#}",
            count(report.scripted_runs_left_out, "run")
        );
    }
    if report.prompts > 0 && report.corrections.is_empty() && report.topics.is_empty() {
        say!(
            "Nothing to suggest: no correction is repeated, and no topic keeps coming up without guidance."
        );
    }
    if !report.corrections.is_empty() {
        say!("\n{BOLD}What you keep repeating, or asked to have remembered{BOLD:#}");
    }
    for correction in &report.corrections {
        entry(&correction.text, &correction.evidence);
        match (&correction.command, &correction.covered_by) {
            (Some(command), _) => say!("    Adopt it: {}", flat(command)),
            (None, Some(id)) => say!(
                "    {} already says so. If it is still needed, give it a check or a rejected option.",
                id
            ),
            (None, None) => {}
        }
    }
    if !report.topics.is_empty() {
        say!("\n{BOLD}Topics with no guidance{BOLD:#}");
    }
    for topic in &report.topics {
        entry(&topic.keywords.join(", "), &topic.evidence);
    }
    if let Some(name) = report
        .topics
        .first()
        .and_then(|topic| topic.keywords.first())
    {
        say!(
            "\nRules in the store's domains/{name}.md would be sent when \"{name}\" comes up; `precept decide` records a choice."
        );
    }
}

fn entry(title: &str, evidence: &Evidence) {
    let times = format!(
        "{} in {}",
        count(evidence.prompts, "prompt"),
        count(evidence.conversations, "conversation")
    );
    say!("\n  {} {DIM}({times}){DIM:#}", flat(title));
    for Quote { date, text } in &evidence.quotes {
        let date = date.map(|date| format!("{date} ")).unwrap_or_default();
        say!("    {DIM}{date}{DIM:#}\"{}\"", flat(text));
    }
}
