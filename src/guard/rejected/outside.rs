//! Uses outside source code: dependencies, installs, images and runs of a tool.

use super::Watch;
use super::name::Reach;
use super::option::Rejected;
use super::uses::{Usage, Use};
use crate::manifest::facts::{Fact, FactKind, Facts};
use crate::manifest::installs;
use crate::shell::Command;
use crate::store::ecosystem::Ecosystem;
use crate::sys::words::{squeeze, squeezes_to};

/// What a command that runs in `folder` adds, for each of the watches.
pub fn in_command<'w>(
    watches: impl Iterator<Item = &'w Watch>,
    command: &Command,
    folder: &str,
) -> Vec<Usage<'w>> {
    let mut facts = Facts::new(&|_| false);
    facts.command(command, command.line);
    let usage = |watch: &'w Watch| {
        // A command does not say what a package is for, so an option with a purpose is judged in code.
        let options = watch.options.iter().filter(|option| {
            option.purpose.is_empty() && !watch.exempts(option, &format!("{folder}/"))
        });
        let added = options
            .flat_map(|option| {
                facts
                    .found
                    .iter()
                    .filter_map(|fact| in_fact(watch, option, fact))
            })
            .collect();
        Usage {
            watch,
            added,
            uses_choice: facts.found.iter().any(|fact| uses_choice(watch, fact)),
        }
    };
    watches.map(usage).collect()
}

pub fn in_fact(watch: &Watch, option: &Rejected, fact: &Fact) -> Option<Use> {
    let is_package = |ecosystem: Ecosystem, name: &str| {
        watch.covers(ecosystem) && option.is_package(Some(ecosystem), name, &watch.chosen)
    };
    // Tokio's `time` feature is not the time crate.
    let is_distinctive = |name: &str| {
        option
            .names
            .iter()
            .any(|own| own.reach == Reach::Wide && squeeze(name).contains(&own.key))
    };
    let subject = match &fact.kind {
        FactKind::Package(ecosystem, name) if is_package(*ecosystem, name) => name,
        FactKind::Feature(name) if is_distinctive(name) && is_package(Ecosystem::Rust, name) => {
            name
        }
        FactKind::Image(name)
            if watch.ecosystems.is_empty()
                && option.names.iter().any(|own| squeezes_to(name, &own.key)) =>
        {
            name
        }
        FactKind::Run(command)
            if is_in_ecosystem(watch, command) && option.is_run_by(command, &watch.chosen) =>
        {
            command.program()
        }
        _ => return None,
    };
    Some(Use {
        option: option.index,
        line: fact.line,
        subject: subject.to_owned(),
    })
}

/// `npx NAME` is a JavaScript program. Bundler tells nothing, since Apple's tools are gems too.
fn is_in_ecosystem(watch: &Watch, command: &Command) -> bool {
    let ecosystem = command.launcher.as_deref().and_then(installs::ecosystem_of);
    ecosystem.is_none_or(|ecosystem| ecosystem == Ecosystem::Ruby || watch.covers(ecosystem))
}

/// Whether the fact brings in what the decision chose.
pub fn uses_choice(watch: &Watch, fact: &Fact) -> bool {
    match &fact.kind {
        FactKind::Package(ecosystem, name) => watch.covers(*ecosystem) && watch.is_chosen(name),
        FactKind::Run(command) => watch.is_chosen(command.program()),
        FactKind::Feature(_) | FactKind::Image(_) => false,
    }
}
