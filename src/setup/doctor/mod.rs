//! Whether Precept is working here, and if not, what to do. This reads, and changes nothing.

mod history;
mod hooks;
mod store;

use super::import::old_tools;
use super::install::health::{self, Check, Status};
use super::wiring;
use crate::state::State;
use crate::store::Store;

pub fn examine(store: &Store, state: &State) -> Vec<Check> {
    let project = &store.project;
    let mut checks = health::checks(&project.root);
    let active = wiring::is_active(&project.root);
    if active && !health::is_installed(&project.root) {
        checks.retain(|check| check.name != "plugin" || check.status != Status::Warning);
    }
    checks.extend(hooks::checks(project));
    if !active {
        let remedy = "Run `precept install`, or without the plugin system, `precept install-hook`.";
        checks.push(Check::failed(
            "hooks",
            "No hook is registered, so nothing is sent or guarded.".into(),
            remedy,
        ));
    } else {
        checks.extend(history::checks(store, state));
    }
    checks.extend(store::checks(store, state));
    checks.extend(store::directives(store));
    checks.extend(old_tools(store));
    checks
}

fn old_tools(store: &Store) -> Vec<Check> {
    let still_wired = |tool: &old_tools::OldTool| {
        let message = format!(
            "{} is still on, in {}.",
            tool.what,
            store.project.display(&tool.file)
        );
        Check::warning("old-tools", message, tool.remedy())
    };
    or_else_ok(
        old_tools::find(store).iter().map(still_wired).collect(),
        "old-tools",
        "No tool that Precept replaces is still on.".into(),
    )
}

fn or_else_ok(problems: Vec<Check>, name: &'static str, all_well: String) -> Vec<Check> {
    match problems.is_empty() {
        true => vec![Check::ok(name, all_well)],
        false => problems,
    }
}
