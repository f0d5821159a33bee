//! `precept adopt`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use crate::cli::Outcome;
use crate::cli::output::{self, BOLD, DIM, FormatFlag};
use crate::guard::sight::{self, Directive, Standing};
use crate::say;
use crate::setup::adopt;
use crate::store::Store;
use crate::sys::text::{clip, count};

const CHECK_CHARS: usize = 160;
const SECTIONS: [(Standing, &str); 4] = [
    (Standing::Checked, "Checked"),
    (Standing::OnSight, "Read on sight"),
    (Standing::Open, "Open"),
    (Standing::SetAside, "Set aside"),
];

#[derive(Args)]
pub struct Arguments {
    /// Mark the directives on these lines as needing judgement, so that they are not offered again
    #[arg(long, value_name = "FILE:LINE", num_args = 1.., value_delimiter = ',')]
    set_aside: Vec<String>,
    /// Set aside every directive that is still open
    #[arg(long)]
    set_aside_rest: bool,
    /// Also list those that are set aside
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Serialize)]
struct Report {
    directives: Vec<Directive>,
    /// The rules whose sentence is gone.
    orphaned: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let store = Store::current()?;
    let mut directives = sight::directives(&store);
    if arguments.set_aside_rest || !arguments.set_aside.is_empty() {
        adopt::set_aside(
            &store.project,
            &mut directives,
            &arguments.set_aside,
            arguments.set_aside_rest,
        )?;
    }
    let orphaned = store.rules().iter().filter(|rule| rule.is_orphaned());
    let report = Report {
        directives,
        orphaned: orphaned.map(|rule| rule.label()).collect(),
    };
    output::warn_of_problems(&store);
    arguments
        .format
        .print(&report, |report| print(report, arguments.all))?;
    Ok(Outcome::Clean)
}

fn print(report: &Report, all: bool) {
    let with = |standing: Standing| {
        report
            .directives
            .iter()
            .filter(move |own| own.standing == standing)
    };
    for (standing, title) in SECTIONS {
        if with(standing).next().is_none() || standing == Standing::SetAside && !all {
            continue;
        }
        say!("{BOLD}{title}{BOLD:#}");
        let mut heading = None;
        for directive in with(standing) {
            if standing == Standing::Open
                && std::mem::replace(&mut heading, directive.heading.as_ref()) != heading
            {
                say!("  {DIM}# {}{DIM:#}", heading.map_or("", String::as_str));
            }
            print_directive(directive);
        }
        say!();
    }
    if !report.orphaned.is_empty() {
        say!(
            "These rules only warn, since their sentence is gone: {}\n",
            report.orphaned.join(", ")
        );
    }
    if report.directives.is_empty() {
        return say!(
            "No instruction file here has a directive. `precept context` shows which files load."
        );
    }
    let [checked, on_sight, open, aside] = SECTIONS.map(|(standing, _)| with(standing).count());
    say!(
        "{}: {checked} checked, {on_sight} read on sight, {open} open, {aside} set aside.",
        count(report.directives.len(), "directive")
    );
    if open > 0 {
        say!("To have checks written for the open ones, tell Claude: \"make my CLAUDE.md hold\".");
    }
}

fn print_directive(directive: &Directive) {
    let owner = if directive.is_personal {
        " (personal)"
    } else {
        ""
    };
    say!(
        "  {}:{}{owner}  {}",
        directive.file,
        directive.line,
        directive.sentence
    );
    let by = (!directive.checked_by.is_empty())
        .then(|| format!("by {}", directive.checked_by.join(", ")));
    let note = directive
        .note
        .as_ref()
        .map(|note| format!("left alone: {note}"));
    for detail in directive
        .rules
        .iter()
        .map(sight::summary)
        .chain(by)
        .chain(note)
    {
        say!("      {DIM}{}{DIM:#}", clip(&detail, CHECK_CHARS));
    }
}
