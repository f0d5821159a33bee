//! `precept explain`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use crate::cli::output::{self, BOLD, FormatFlag};
use crate::hook::answer::Answer;
use crate::remind::{self, Context, Key, Match, Reminded, Reminder, Transcript};
use crate::say;
use crate::state::State;
use crate::store::{Part, Store};

const MAX_NEAR_MISSES: usize = 5;
const MAX_CAUSES_SHOWN: usize = 4;

#[derive(Args)]
pub struct Arguments {
    /// The prompt, or `-` to read it from stdin
    #[arg(required = true, value_name = "PROMPT")]
    words: Vec<String>,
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
    let state = State::of(&store.project);
    let reminded = match store.settings.enables(Part::Remind) && remind::has_guidance(&store) {
        true => Reminder::new(
            &store,
            &state,
            &mut Context::default(),
            Transcript::default(),
            Answer::default().room(),
        )
        .prompt(&prompt),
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

fn note(store: &Store, prompt: &str) -> Option<String> {
    if !remind::has_guidance(store) {
        Some("There is no store here. `precept init` starts one.".into())
    } else if !store.settings.enables(Part::Remind) {
        Some("Reminding is switched off by `disable` or PRECEPT_DISABLE.".into())
    } else if crate::agent::history::typed::is_machine_made(prompt) {
        Some("This reads as a message from Claude Code itself, which matches no topic.".into())
    } else {
        remind::opt_out(store, prompt)
            .map(|phrase| format!("\"{phrase}\" is in global_exclude, so no topic matches."))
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
