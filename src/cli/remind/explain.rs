//! `precept explain`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::json;

use crate::agent::action::ToolCall;
use crate::agent::history::typed;
use crate::cli::output::{self, BOLD, FormatFlag};
use crate::hook::answer::Answer;
use crate::remind::{self, Key, Match, Reminded};
use crate::say;
use crate::store::{Part, Store};

const MAX_NEAR_MISSES: usize = 5;
const MAX_CAUSES_SHOWN: usize = 4;

#[derive(Args)]
pub struct Arguments {
    /// The prompt, or `-` to read it from stdin
    #[arg(value_name = "PROMPT", required_unless_present_any = ["read", "edit", "command"])]
    words: Vec<String>,
    /// A file that the model then reads
    #[arg(long, value_name = "FILE")]
    read: Vec<String>,
    /// A file that it then edits
    #[arg(long, value_name = "FILE")]
    edit: Vec<String>,
    /// The text that the edit writes
    #[arg(long, requires = "edit", allow_hyphen_values = true)]
    text: Option<String>,
    /// A command that it then runs
    #[arg(long, value_name = "LINE")]
    command: Vec<String>,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Serialize)]
struct Report {
    /// Why no topic could match.
    note: Option<String>,
    matched: Vec<Match>,
    near_misses: Vec<Match>,
    left_out: Vec<Key>,
    tokens: usize,
    token_budget: usize,
    text: String,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let prompt = match arguments.words.as_slice() {
        [only] if only == "-" => std::io::read_to_string(std::io::stdin())?,
        words => words.join(" "),
    };
    let store = Store::current()?;
    let reminded = match store.settings.enables(Part::Remind) {
        true => remind::rehearse(
            &store,
            &prompt,
            &arguments.calls(&store),
            Answer::default().room(),
        ),
        false => Reminded::default(),
    };
    output::warn_of_problems(&store);
    for problem in reminded
        .problems
        .iter()
        .filter(|problem| !store.problems_so_far().any(|told| told == *problem))
    {
        output::warn(problem.describe(&store.project.root));
    }
    let (matched, mut near_misses): (Vec<Match>, Vec<Match>) =
        reminded.matches.into_iter().partition(|found| found.chosen);
    near_misses.truncate(MAX_NEAR_MISSES);
    let report = Report {
        note: note(&store, &prompt),
        matched,
        near_misses,
        left_out: reminded.packed.left_out,
        tokens: reminded.packed.text.chars().count() / 4,
        token_budget: store.settings.token_budget,
        text: reminded.packed.text,
    };
    arguments.format.print(&report, print)
}

impl Arguments {
    fn calls(&self, store: &Store) -> Vec<ToolCall> {
        let text = self.text.as_deref().unwrap_or_default();
        let reads = self
            .read
            .iter()
            .map(|file| ("Read", json!({"file_path": file})));
        let edits = self.edit.iter();
        let edits = edits.map(|file| ("Write", json!({"file_path": file, "content": text})));
        let calls = reads
            .chain(edits)
            .map(|(tool, input)| ToolCall::read(tool, input, &store.project));
        calls
            .chain(self.command.iter().map(|line| ToolCall::shell(line)))
            .collect()
    }
}

fn note(store: &Store, prompt: &str) -> Option<String> {
    if !remind::has_guidance(store) {
        Some("There is no store here. `precept init` starts one.".into())
    } else if !store.settings.enables(Part::Remind) {
        Some("Reminding is switched off by `disable` or PRECEPT_DISABLE.".into())
    } else if let Some(typed) = typed::text(prompt) {
        remind::opt_out(store, &typed)
            .map(|phrase| format!("\"{phrase}\" is in global_exclude, so no topic matches."))
    } else {
        Some("This reads as a message from Claude Code itself, which matches no topic.".into())
    }
}

fn print(report: &Report) {
    if let Some(note) = &report.note {
        say!("{note}\n");
    }
    for (title, matches) in [
        ("Matched", &report.matched),
        ("Just missed (50 is sent)", &report.near_misses),
    ] {
        if !matches.is_empty() {
            say!("{BOLD}{title}{BOLD:#}");
            output::table(&[], matches.iter().map(row));
            say!();
        }
    }
    match report.text.as_str() {
        "" => say!("Nothing would be sent."),
        text => say!(
            "{BOLD}Sent in a new conversation ({} of {} tokens){BOLD:#}\n{text}",
            report.tokens,
            report.token_budget
        ),
    }
}

fn row(found: &Match) -> Vec<String> {
    let causes = found
        .causes
        .iter()
        .take(MAX_CAUSES_SHOWN)
        .map(|cause| format!("\"{}\" ({})", cause.word, cause.via));
    vec![
        format!("{:>3}", found.strength),
        found.key.kind.name().into(),
        found.key.id.clone(),
        causes.collect::<Vec<String>>().join(", "),
    ]
}
