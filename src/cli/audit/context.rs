//! `precept context`

use anyhow::Result;
use clap::Args;

use crate::agent::Host;
use crate::agent::instructions::{self, Loads};
use crate::cli::Outcome;
use crate::cli::output::{self, BOLD, FormatFlag};
use crate::learn::context::{Added, Context, Loaded};
use crate::remind::Occasion;
use crate::say;
use crate::store::Store;
use crate::sys::text;
use crate::sys::text::flat;

#[derive(Args)]
pub struct ShowContext {
    #[command(flatten)]
    format: FormatFlag,
}

impl ShowContext {
    pub fn run(self) -> Result<Outcome> {
        let store = Store::current()?;
        if Host::current() == Host::Claude {
            instructions::ask_for_version();
        }
        self.format.print(&Context::of(&store), |context| {
            print_files(context);
            print_additions(&context.precept, store.settings.token_budget);
        })?;
        output::warn_of_problems(&store);
        Ok(Outcome::Clean)
    }
}

fn print_files(context: &Context) {
    let host = Host::current().name();
    if context.files.is_empty() {
        return say!("{host} loads no instruction file here.");
    }
    say!("{BOLD}{host} loads{BOLD:#}");
    let row = |(place, file): (usize, &Loaded)| {
        vec![
            branches(&context.files, place) + &flat(&file.file),
            size(file.bytes),
            file.tokens.to_string(),
            flat(&when(&file.loads)) + if file.is_cut { ", without its end" } else { "" },
        ]
    };
    output::table(
        &["file", "size", "tokens", "when"],
        context.files.iter().enumerate().map(row),
    );
    say!(
        "\nEvery conversation starts with about {} of instructions.",
        text::count(context.tokens_at_start, "token")
    );
}

fn size(bytes: u64) -> String {
    match bytes {
        ..1024 => format!("{bytes} B"),
        _ => format!("{:.1} KB", bytes as f64 / 1024.0),
    }
}

/// The lines that hang an import from its importer.
fn branches(files: &[Loaded], place: usize) -> String {
    let hops = files[place].hops;
    let step = |level: usize| {
        let mut later = files[place + 1..].iter().map(|file| file.hops);
        let goes_on = later.find(|other| *other <= level) == Some(level);
        match (level == hops, goes_on) {
            (true, true) => "├─ ",
            (true, false) => "└─ ",
            (false, true) => "│  ",
            (false, false) => "   ",
        }
    };
    (1..=hops).map(step).collect()
}

fn when(loads: &Loads) -> String {
    match loads {
        Loads::AtStart => "at the start".to_owned(),
        Loads::InFolder(folder) => format!("on touching a file in {folder}"),
        Loads::OnPaths { folder, globs } if folder.is_empty() => {
            format!("on touching {}", globs.join(", "))
        }
        Loads::OnPaths { folder, globs } => {
            format!("on touching {} in {folder}/", globs.join(", "))
        }
        Loads::IfApproved => "if imports from outside this folder are approved".to_owned(),
        Loads::Never(obstacle) => format!("never: {obstacle}"),
    }
}

fn print_additions(additions: &[Added], budget: usize) {
    if additions.is_empty() {
        return;
    }
    say!("\n{BOLD}Precept adds{BOLD:#}");
    let row = |added: &Added| {
        let what = match added.sent {
            Occasion::SessionStart => "the digest of decisions".to_owned(),
            Occasion::EveryPrompt => text::count(added.items, "standing item"),
            Occasion::OnRequest => text::count(added.items, "*command"),
            _ => format!("{} by topic", text::count(added.items, "item")),
        };
        vec![
            what,
            added.tokens.to_string(),
            added.sent.label().to_owned(),
        ]
    };
    output::table(&["what", "tokens", "when"], additions.iter().map(row));
    say!("\nOne prompt gets at most {budget} tokens of these; `precept list` names them.");
}
