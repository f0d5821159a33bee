use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::items;
use crate::cli::Outcome;
use crate::cli::output::{self, FormatFlag};
use crate::setup::item::Effect;
use crate::setup::pack::{Mode, Pack, Placing, Side};
use crate::setup::survey::Survey;
use crate::setup::writer::Writer;
use crate::store::Project;

#[derive(Args)]
pub struct Arguments {
    /// A built-in pack, or a folder with a chuck-pack.json
    #[arg(value_name = "PACK")]
    packs: Vec<String>,
    /// Add to your own store, which applies to all your projects
    #[arg(short, long)]
    global: bool,
    /// Bring back the parts of a pack that were removed; edited ones stay as they are
    #[arg(long)]
    restore: bool,
    /// Bring in what changed in a pack since it was added, and keep your edits. With no PACK, all that were added
    #[arg(long, conflicts_with = "restore")]
    update: bool,
    /// Settle the conflicts of an update
    #[arg(long, value_name = "SIDE", requires = "update")]
    prefer: Option<Side>,
    /// Show what would be written
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    format: FormatFlag,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    if arguments.packs.is_empty() && !arguments.update {
        return list(arguments.format);
    }
    let project = Project::current()?;
    let mut writer = Writer::new(&project, arguments.global, arguments.dry_run)?;
    let find = |typed: &String| Pack::find(typed, &project);
    let packs = match arguments.packs.is_empty() {
        true => Pack::added(&mut writer)?,
        false => arguments.packs.iter().map(find).collect::<Result<_>>()?,
    };
    let mode = match (arguments.update, arguments.restore) {
        (true, _) => Mode::Update(arguments.prefer),
        (_, true) => Mode::Restore,
        _ => Mode::Add,
    };
    let survey = writer
        .store
        .settings
        .decisions_only
        .then(|| Survey::for_layer(&project, &writer.layer));
    for pack in &packs {
        pack.add(
            &mut writer,
            survey.as_ref().map_or(Placing::Store, Placing::Native),
            mode,
        )?;
    }
    let report = json!({"dry_run": arguments.dry_run, "items": writer.items});
    arguments
        .format
        .print(&report, |_| items::print(&writer.items, arguments.dry_run))?;
    if writer
        .items
        .iter()
        .all(|item| item.effect != Effect::Conflict)
    {
        return Ok(Outcome::Clean);
    }
    output::aside(
        "To settle the conflicts, run this again with `--prefer pack` or `--prefer local`.",
    );
    Ok(Outcome::Findings)
}

fn list(format: FormatFlag) -> Result<Outcome> {
    let packs = Pack::built_in()?;
    let listed = packs
        .iter()
        .map(|pack| json!({"name": pack.name, "description": pack.description}));
    format.print(&json!({"packs": listed.collect::<Vec<_>>()}), |_| {
        output::table(
            &[],
            packs
                .iter()
                .map(|pack| vec![pack.name.clone(), pack.description.clone()]),
        );
    })?;
    Ok(Outcome::Clean)
}
