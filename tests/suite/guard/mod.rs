mod check;
#[cfg(target_os = "linux")]
mod client;
mod decisions;
mod exceptions;
mod gate;
mod levels;
mod limits;
mod places;
mod require;
mod rule_commands;
mod rule_keys;
mod rules;
mod rules_file;
mod sets;
mod unseen;
mod weakening;

use precept::state::State;
use precept::state::events::{Kind, Logged};
use precept::store::{Project, Store};
use serde_json::json;

use crate::support::{Answer, Sandbox};

const RULES: &str = ".precept/rules.md";
const DATES: &str = ".precept/decisions/dec_dates.json";
const MOMENT: &str = "import moment from 'moment';\n";

/// "Use date-fns", with `more` keys laid over it.
fn dates(more: serde_json::Value) -> String {
    let mut decision = json!({
        "id": "dec_dates", "decision": "Use date-fns for dates", "rejected": ["moment.js"], "reason": "It tree-shakes",
    });
    decision
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    decision.to_string()
}

/// The sandbox's store, for calling the engine in this process.
fn store_of(sandbox: &Sandbox) -> Store {
    Store::open(Project::without_user_layer(
        &sandbox.root,
        Some(&sandbox.root),
        None,
    ))
}

#[track_caller]
fn bash(sandbox: &Sandbox, command: &str) -> Answer {
    sandbox.before_tool("Bash", json!({"command": command}))
}

#[track_caller]
fn write(sandbox: &Sandbox, file: &str, content: &str) -> Answer {
    sandbox.before_tool("Write", json!({"file_path": file, "content": content}))
}

#[track_caller]
fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) -> Answer {
    sandbox.before_tool(
        "Edit",
        json!({"file_path": file, "old_string": old, "new_string": new}),
    )
}

/// A Write, with the hooks before and after it.
fn edited(sandbox: &Sandbox, file: &str, content: &str) {
    write(sandbox, file, content);
    sandbox.write(file, content);
    sandbox.after_tool("Write", json!({"file_path": file, "content": content}));
}

/// A command that succeeds, with the hooks before and after it. `effect` stands for what it does.
fn ran_with(sandbox: &Sandbox, command: &str, effect: impl FnOnce()) {
    bash(sandbox, command);
    effect();
    ran(sandbox, command);
}

fn ran(sandbox: &Sandbox, command: &str) {
    sandbox.after_tool("Bash", json!({"command": command}));
}

fn stop(sandbox: &Sandbox, is_active: bool) -> Answer {
    sandbox.hook("Stop", json!({"stop_hook_active": is_active}))
}

/// The guard's events in the log, each with its id.
fn events(sandbox: &Sandbox) -> Vec<(Kind, String)> {
    let folders = ignore::WalkBuilder::new(&sandbox.home)
        .hidden(false)
        .build()
        .flatten();
    let base = folders
        .map(ignore::DirEntry::into_path)
        .find(|path| path.ends_with("projects"));
    let state = State::beneath(
        base.as_deref().and_then(|projects| projects.parent()),
        &store_of(sandbox).project,
    );
    let log: String = state
        .event_files()
        .iter()
        .map(|file| std::fs::read_to_string(file).unwrap())
        .collect();
    let events = log
        .lines()
        .filter_map(Logged::parse)
        .map(|logged| (logged.event.kind, logged.event.id.into_owned()));
    events
        .filter(|(kind, _)| matches!(kind, Kind::Violation | Kind::Override | Kind::Held))
        .collect()
}
