//! Whether Precept is working here, and if not, what to do. This reads, and changes nothing.

mod history;
mod hooks;
mod store;

use super::import::old_tools;
use super::install::health::{self, Check, Status};
use super::install::others;
use super::{team, wiring};
use crate::agent::Host;
use crate::state::State;
use crate::store::{Project, Store};

/// Checks the agents that are `asked` about; with none, each that has Precept, or else Claude Code.
pub fn examine(store: &Store, state: &State, asked: &[Host]) -> Vec<Check> {
    let (project, root) = (&store.project, &store.project.root);
    let elsewhere: Vec<Check> = others::HOSTS
        .into_iter()
        .filter(|host| asked.is_empty() || asked.contains(host))
        .filter_map(|host| others::check(host, root, !asked.is_empty()))
        .collect();
    let active = wiring::is_active(root);
    let mut checks = Vec::new();
    if asked.contains(&Host::Claude) || asked.is_empty() && (active || elsewhere.is_empty()) {
        checks = in_claude(project, active);
    }
    let runs = active || elsewhere.iter().any(|check| check.status != Status::Failed);
    checks.extend(elsewhere);
    if runs {
        checks.extend(history::checks(store, state));
    }
    checks.extend(store::checks(store, state));
    checks.extend(store::directives(store));
    checks.extend(team::check(project));
    checks.extend(old_tools(store));
    checks
}

fn in_claude(project: &Project, active: bool) -> Vec<Check> {
    let mut checks = health::checks(&project.root);
    if active && !health::is_installed(&project.root) {
        checks.retain(|check| check.name != "plugin" || check.status != Status::Warning);
    }
    checks.extend(hooks::checks(project));
    if !active {
        let remedy = "Run `precept install`, or without the plugin system, `precept install-hook`.";
        let message = "No hook is registered, so nothing is sent or guarded.";
        checks.push(Check::failed("hooks", message.into(), remedy));
    }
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
