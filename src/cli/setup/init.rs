use anyhow::Result;
use clap::Args;

use super::items;
use crate::cli::Outcome;
use crate::cli::output::{self, FormatFlag};
use crate::say;
use crate::setup::init::{self, Options, Report, Stack};
use crate::setup::install::others;
use crate::setup::item::Effect;
use crate::setup::{team, wiring};
use crate::store::Project;
use crate::sys::text::count;

const FOLDERS_SHOWN: usize = 3;

#[derive(Args)]
pub struct Arguments {
    /// Set up your own store, which applies to all your projects
    #[arg(short, long)]
    global: bool,
    /// Put the guidance in CLAUDE.md files beside the code, and send only rules and decisions
    #[arg(long)]
    native: bool,
    /// Offer the plugin to teammates, from where you got it or from SOURCE (OWNER/REPO or a git address)
    #[arg(long, value_name = "SOURCE", conflicts_with = "global")]
    team: Option<Option<String>>,
    /// Show what would be written
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    format: FormatFlag,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let project = Project::current()?;
    let options = Options {
        global: arguments.global,
        native: arguments.native,
        dry_run: arguments.dry_run,
    };
    let offer = |source: &Option<String>| team::offer(&project, source.as_deref(), options.dry_run);
    let team = arguments.team.as_ref().map(offer).transpose()?;
    let report = init::run(&project, options)?;
    for manifest in &report.unreadable {
        output::warn(format_args!(
            "{manifest} cannot be read, so its stack may be missed"
        ));
    }
    let mut whole = serde_json::to_value(&report)?;
    if let Some(team) = &team {
        whole["team"] = serde_json::to_value(team)?;
    }
    arguments.format.print(&whole, |_| {
        match report.existed {
            true => print_existing(&report, options),
            false => print_new(&report, &project),
        }
        if let Some(team) = &team {
            super::team::print(team, options.dry_run);
        }
    })?;
    Ok(Outcome::Clean)
}

fn print_existing(report: &Report, options: Options) {
    say!("{} is already set up, and was left as it is.", report.store);
    let missing = report.stacks.iter().filter(|stack| !stack.present);
    let names = missing
        .map(|stack| stack.pack.as_str())
        .collect::<Vec<_>>()
        .join(" ");
    if !names.is_empty() {
        say!(
            "More packs fit: precept add {}{names}",
            if options.global { "-g " } else { "" }
        );
    }
    if options.native {
        say!(
            "For native mode, set \"injection_mode\" to \"decisions_only\" in its manifest, then add each pack with --restore."
        );
    }
}

fn print_new(report: &Report, project: &Project) {
    match report
        .stacks
        .iter()
        .map(described)
        .collect::<Vec<_>>()
        .join(", ")
    {
        found if found.is_empty() => say!(
            "No pack fits this folder, so {} starts empty.",
            report.store
        ),
        found => say!("Found {found}.\n"),
    }
    items::print(&report.items, report.dry_run);
    if report.dry_run {
        return;
    }
    let mut steps = Vec::new();
    let mut step =
        |command: &str, purpose: &str| steps.push(vec![command.to_owned(), purpose.to_owned()]);
    if !wiring::is_active(&project.root) && !others::have_plugin() {
        step("precept install", "connect Precept to Claude Code");
    }
    if report.open_directives > 0 {
        let directives = count(report.open_directives, "directive");
        step(
            "precept adopt",
            &format!("see the {directives} that nothing checks yet"),
        );
    }
    if !report.importable.is_empty() {
        step(
            "precept import",
            &format!("bring in {}", few(&report.importable)),
        );
    }
    for item in report
        .items
        .iter()
        .filter(|item| item.effect == Effect::Proposed)
    {
        step(
            &format!(
                "precept decide:accept {}",
                item.id.as_deref().unwrap_or_default()
            ),
            "make this proposal count",
        );
    }
    step(
        "precept decide \"Use X\" --rejected Y",
        "record a decision of your own",
    );
    step("precept list", "see what is sent, and when");
    say!("\nThe files are yours to edit. Next:");
    output::table(&[], steps);
}

fn described(stack: &Stack) -> String {
    match stack.folders.iter().any(|folder| folder == ".") {
        true => stack.pack.clone(),
        false => format!("{} ({})", stack.pack, few(&stack.folders)),
    }
}

fn few(names: &[String]) -> String {
    match names.split_at_checked(FOLDERS_SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => {
            format!("{} and {} more", shown.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}
