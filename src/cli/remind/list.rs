//! `precept list`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use crate::cli::output::{self, BOLD, FormatFlag};
use crate::guard::sight::{self, Directive, Standing};
use crate::remind::{self, Kind, Listed, Occasion};
use crate::say;
use crate::state::State;
use crate::store::Store;
use crate::sys::text;

const SUMMARY_CHARS: usize = 60;
const SECTIONS: [(Kind, &str); 6] = [
    (Kind::Rule, "Standing rules"),
    (Kind::Domain, "Domains"),
    (Kind::Decision, "Decisions"),
    (Kind::Digest, "Digest"),
    (Kind::Command, "Commands"),
    (Kind::Archive, "Archived log entries"),
];

#[derive(Args)]
pub struct Arguments {
    /// Also show each item's triggers and file
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Serialize)]
struct Report {
    stores: Vec<String>,
    token_budget: usize,
    tokens_every_prompt: usize,
    tokens_on_topic: usize,
    items: Vec<Listed>,
    on_sight: Vec<Directive>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let store = Store::current()?;
    let items = remind::inventory(&store, &State::of(&store.project));
    let tokens = |sent: Occasion| {
        items
            .iter()
            .filter(|item| item.sent == sent)
            .map(|item| item.tokens)
            .sum()
    };
    let report = Report {
        stores: store
            .project
            .layers
            .iter()
            .map(|layer| store.project.display(&layer.folder))
            .collect(),
        token_budget: store.settings.token_budget,
        tokens_every_prompt: tokens(Occasion::EveryPrompt),
        tokens_on_topic: tokens(Occasion::OnTopic),
        items,
        on_sight: sight::directives(&store)
            .into_iter()
            .filter(|own| own.standing == Standing::OnSight)
            .collect(),
    };
    for problem in store.problems() {
        output::warn(problem.describe(&store.project.root));
    }
    arguments
        .format
        .print(&report, |report| print(report, arguments.verbose))
}

fn print(report: &Report, verbose: bool) {
    if !report.on_sight.is_empty() {
        say!("{BOLD}Read on sight from the instruction files{BOLD:#}");
        output::table(
            &[],
            report.on_sight.iter().map(|own| sight_row(own, verbose)),
        );
        say!();
    }
    if report.items.is_empty() && !report.on_sight.is_empty() {
        return say!(
            "There is no store. `precept adopt` lists the directives that are still open."
        );
    }
    if report.items.is_empty() {
        return say!("There are no rules or decisions here yet. `precept init` starts a store.");
    }
    for (kind, title) in SECTIONS {
        let rows: Vec<Vec<String>> = report
            .items
            .iter()
            .filter(|item| item.kind == kind)
            .map(|item| row(item, verbose))
            .collect();
        if !rows.is_empty() {
            say!("{BOLD}{title}{BOLD:#}");
            output::table(&[], rows);
            say!();
        }
    }
    say!(
        "{} tokens go with every prompt and {} wait for their topic. The budget is {} a prompt.",
        report.tokens_every_prompt,
        report.tokens_on_topic,
        report.token_budget
    );
    if !report.stores.is_empty() {
        say!("Read from {}.", report.stores.join(" and "));
    }
}

fn sight_row(directive: &Directive, verbose: bool) -> Vec<String> {
    let place = format!("{}:{}", directive.file, directive.line);
    let checks = directive
        .rules
        .iter()
        .map(sight::summary)
        .filter(|_| verbose);
    let sentence = text::clip(&directive.sentence, SUMMARY_CHARS).into_owned();
    [place, sentence].into_iter().chain(checks).collect()
}

fn row(item: &Listed, verbose: bool) -> Vec<String> {
    let summary = text::clip(&item.summary, SUMMARY_CHARS).replace('\n', " ");
    let mut cells = vec![
        format!("{:>4} tokens", item.tokens),
        item.sent.label().to_owned(),
        item.id.clone(),
        summary,
    ];
    if verbose {
        cells.extend([
            item.file.clone().unwrap_or_default(),
            item.triggers.join(", "),
        ]);
    }
    cells
}
