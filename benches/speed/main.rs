//! Times every hook event, command and MCP tool as a whole process, beside `cat` in the same run.
//! `docs/benchmarks.md` has the method.
#![expect(
    clippy::disallowed_methods,
    reason = "the programs are run from outside"
)]

mod cases;
mod fixture;
mod measure;
#[path = "../../tests/suite/support/sandbox.rs"]
pub mod sandbox;
mod shapes;

use std::path::PathBuf;

use clap::Parser;

use self::cases::{Action, Case};
use self::fixture::{Fixture, Size};
use self::measure::{Spawn, Timing};

#[derive(Parser)]
pub struct Options {
    /// Run only the cases whose name has this text
    filter: Option<String>,
    /// The projects to run on
    #[arg(
        long,
        value_enum,
        value_delimiter = ',',
        default_value = "usual,large,plain,rules,documents"
    )]
    sizes: Vec<Size>,
    /// The folder that holds Chuck's chuck-hook.py and chuck-monitor.py
    #[arg(long)]
    chuck: Option<PathBuf>,
    /// The folder that holds evolving-claude-md's audit-claude-md.py and lint-claude-md.py
    #[arg(long)]
    evolving: Option<PathBuf>,
    /// cc-safety-net's script, which Node runs
    #[arg(long)]
    safety_net: Option<PathBuf>,
    /// Time this binary instead of the one just built
    #[arg(long, default_value = sandbox::BINARY)]
    binary: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    if measure::serve_as_memory_probe() {
        return;
    }
    let options = Options::parse();
    let python = measure::python();
    for size in &options.sizes {
        let fixture = Fixture::new(*size);
        println!("\n## {size:?}: {}\n", fixture.description());
        println!(
            "| Case | ms | × cat | Peak MB | Peer × cat | Times faster |\n|---|--:|--:|--:|--:|--:|"
        );
        let wanted = |case: &Case| {
            options
                .filter
                .as_ref()
                .is_none_or(|filter| case.name.contains(filter))
        };
        let cases = match size {
            Size::Usual | Size::Large | Size::Huge => cases::all(&fixture, &options, &python),
            _ => shapes::cases(&fixture, *size, &options),
        };
        for case in cases.into_iter().filter(wanted) {
            println!("{}", row(&fixture, &case));
        }
    }
}

fn row(fixture: &Fixture, case: &Case) -> String {
    let cat = Spawn::new("cat", [fixture.sandbox.root.join("package.json")]);
    let (Timing { own, floor, peer }, peak) = match &case.action {
        Action::Spawn(spawn) => (
            measure::spawns(fixture, spawn, &cat, case.peer.as_ref()),
            measure::peak_megabytes(fixture, spawn),
        ),
        Action::Mcp(server, request) => measure::mcp(fixture, server, request, &cat),
    };
    let compared = peer.map_or("|".into(), |peer| {
        format!("{:.0} | {:.0}", peer / floor, peer / own)
    });
    format!(
        "| {} | {:.2} | {:.1} | {peak:.0} | {compared} |",
        case.name,
        own * 1000.0,
        own / floor
    )
}
