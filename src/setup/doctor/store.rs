//! Whether the store is there, readable, and able to reach the model and the team.

use super::or_else_ok;
use crate::guard::sight::{self, Standing};
use crate::remind::{Kind, Occasion, inventory};
use crate::setup::install::health::Check;
use crate::state::State;
use crate::store::{MANIFEST, Part, Status, Store};
use crate::sys::text::count;

pub fn checks(store: &Store, state: &State) -> Vec<Check> {
    if !store.exists() {
        let message =
            "There is no store here, so only the instruction files are enforced and tended.";
        return vec![Check::warning(
            "store",
            message.into(),
            "Run `precept init`.",
        )];
    }
    let root = &store.project.root;
    let broken = store.problems().into_iter().map(|problem| {
        let remedy = match problem.message.contains("merge conflict") {
            true => "Finish the merge in that file.",
            false => "Correct that file. The rest of the store applies meanwhile.",
        };
        Check::failed("store", problem.describe(root), remedy)
    });
    let mut checks = or_else_ok(broken.collect(), "store", contents(store));
    checks.extend(disabled_parts(store));
    checks.extend(unshared(store));
    checks.extend(never_sent(store, state));
    checks
}

/// How much of the instruction files is enforced.
pub fn directives(store: &Store) -> Option<Check> {
    let directives = sight::directives(store);
    let [checked, on_sight, open] =
        [Standing::Checked, Standing::OnSight, Standing::Open].map(|standing| {
            directives
                .iter()
                .filter(|own| own.standing == standing)
                .count()
        });
    let message = format!(
        "{}: {checked} checked, {on_sight} read on sight, {open} open. `precept adopt` lists them.",
        count(directives.len(), "directive")
    );
    (!directives.is_empty()).then(|| Check::ok("instructions", message))
}

fn contents(store: &Store) -> String {
    let project = &store.project;
    let folders: Vec<String> = project
        .layers
        .iter()
        .map(|layer| project.display(&layer.folder))
        .collect();
    let proposed = match store
        .decisions()
        .iter()
        .filter(|own| own.status == Status::Proposed)
        .count()
    {
        0 => String::new(),
        proposed => format!(", and {proposed} proposed"),
    };
    format!(
        "{}: {}, {}, {}{proposed}.",
        folders.join(" and "),
        count(store.rules().len(), "rule"),
        count(store.domains().len(), "domain"),
        count(store.active_decisions().count(), "decision"),
    )
}

fn disabled_parts(store: &Store) -> Option<Check> {
    let off = Part::ALL
        .into_iter()
        .filter(|part| !store.settings.enables(*part));
    let names = off.map(Part::name).collect::<Vec<_>>().join(", ");
    let remedy =
        format!("If that is not meant, edit \"disable\" in {MANIFEST}, or unset PRECEPT_DISABLE.");
    (!names.is_empty())
        .then(|| Check::warning("disabled", format!("Switched off: {names}."), &remedy))
}

fn unshared(store: &Store) -> Option<Check> {
    let project = &store.project;
    let (checkout, layer) = (project.checkout.as_ref()?, project.own_layer()?);
    let ignored = checkout.ignores(&layer.folder.join(MANIFEST));
    let message = format!(
        "Git ignores {}, so teammates do not get it.",
        project.display(&layer.folder)
    );
    ignored.then(|| {
        Check::warning(
            "sharing",
            message,
            "To share it, take it out of .gitignore.",
        )
    })
}

/// What cannot fit, however empty the context is.
fn never_sent(store: &Store, state: &State) -> Vec<Check> {
    let budget = store.settings.token_budget;
    let listed = inventory(store, state);
    let standing: usize = listed
        .iter()
        .filter(|item| item.sent == Occasion::EveryPrompt)
        .map(|item| item.tokens)
        .sum();
    let remedy = format!("Shorten or split it, or raise \"token_budget\" in {MANIFEST}.");
    let too_much = |what: &str, tokens: usize| {
        Check::warning(
            "left-out",
            format!("{what} takes {tokens} tokens, over the budget of {budget}."),
            &remedy,
        )
    };
    let oversized = listed
        .iter()
        // A long domain arrives in sections.
        .filter(|item| item.kind != Kind::Domain)
        .filter(|item| item.sent == Occasion::OnTopic && item.tokens > budget);
    let oversized =
        oversized.map(|item| too_much(item.file.as_ref().unwrap_or(&item.id), item.tokens));
    let crowding = (standing > budget).then(|| too_much("What goes with every prompt", standing));
    crowding.into_iter().chain(oversized).collect()
}
