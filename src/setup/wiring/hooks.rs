//! Registering the plugin's hooks in a settings file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::program::{Invocation, Program};
use super::{Registered, Scope};
use crate::agent::settings;
use crate::sys::json::{self, Object};

/// Tells a settings hook from the plugin's, and one scope's from the other's.
pub const ORIGIN_FLAG: &str = "--settings=";
const PLUGIN_HOOKS: &str = include_str!("../../../hooks/hooks.json");
const TOOL_EVENTS: [&str; 5] = [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
    "SubagentStop",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Events {
    All,
    /// Those that the guard needs.
    Tools,
}

/// One of Precept's hooks in a settings file.
pub struct Handler {
    pub file: PathBuf,
    pub event: String,
    pub invocation: Invocation,
}

/// Adds the hooks, or brings those that are there up to date. Other tools' hooks stay.
pub fn register(scope: Scope, root: &Path, events: Events) -> Result<Registered> {
    let program = Program::running()?.shell_word(scope)?;
    let command = format!("{program} hook {ORIGIN_FLAG}{}", scope.name());
    let file = settings::file(scope, root)?;
    let changed = json::update(&file, |object| {
        for (event, groups) in plugin_events()? {
            if events == Events::All || TOOL_EVENTS.contains(&event.as_str()) {
                set_groups(object, &event, running(&command, groups))?;
            }
        }
        Ok(())
    })
    .with_context(|| format!("{} was left as it is", file.display()))?;
    Ok(Registered { file, changed })
}

/// Precept's hooks in the settings that bear on the project at `root`.
pub fn registered(root: &Path) -> Vec<Handler> {
    let mut found = Vec::new();
    for (file, object) in settings::read_each(settings::files(root)) {
        for (event, line) in settings::handlers(&object) {
            found.extend(invocation(&line).map(|invocation| Handler {
                file: file.clone(),
                event: event.to_owned(),
                invocation,
            }));
        }
    }
    found
}

/// Each event that the plugin handles, with its groups of hooks.
pub fn plugin_events() -> Result<Object> {
    let mut document: Value = serde_json::from_str(PLUGIN_HOOKS)?;
    Ok(serde_json::from_value(document["hooks"].take())?)
}

pub(super) fn is_ours(line: &str) -> bool {
    invocation(line).is_some()
}

fn invocation(line: &str) -> Option<Invocation> {
    Invocation::parse(line).filter(|invocation| invocation.runs("hook"))
}

/// The plugin's `groups`, with `command` in place of the plugin's own.
fn running(command: &str, groups: Value) -> Vec<Value> {
    let mut groups = groups.as_array().cloned().unwrap_or_default();
    let lists = groups
        .iter_mut()
        .filter_map(|group| group["hooks"].as_array_mut());
    for handler in lists.flatten() {
        handler["command"] = command.into();
    }
    groups
}

fn set_groups(object: &mut Object, event: &str, wanted: Vec<Value>) -> Result<()> {
    let groups = settings::section(object, "hooks")?
        .entry(event)
        .or_insert(Value::Array(Vec::new()))
        .as_array_mut()
        .with_context(|| format!("\"hooks.{event}\" is not a list"))?;
    if !wanted.iter().all(|group| groups.contains(group)) {
        settings::remove_from_groups(groups, is_ours);
        groups.extend(wanted);
    }
    Ok(())
}
