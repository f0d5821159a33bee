//! Registering the plugin's hooks in a settings file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::program::{Invocation, Program};
use super::steps::{self, Step};
use super::{Registered, Scope};
use crate::agent::settings;
use crate::sys::json::{self, Object};

/// Tells a settings hook from the plugin's, and one scope's from the other's.
pub const ORIGIN_FLAG: &str = "--settings=";
const PLUGIN_HOOKS: &str = include_str!("../../../hooks/hooks.json");
/// Copilot CLI runs a project's hooks too, and denies a call if one fails. PowerShell reads this as well.
const NEVER_FAIL: &str = "exit 0";
const SAY_MISSING: &str = r#"echo '{"systemMessage":"A hook runs precept, which was not found. Without it or its plugin, no rules are sent or enforced."}'"#;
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
    /// Whether the hook fails when the program is missing.
    pub can_fail: bool,
}

/// Adds the hooks, or brings those that are there up to date. Other tools' hooks stay.
pub fn register(scope: Scope, root: &Path, events: Events) -> Result<Registered> {
    let program = Program::running()?.shell_word(scope)?;
    let file = settings::file(scope, root)?;
    let changed = json::update(&file, |object| {
        for (event, groups) in plugin_events()? {
            if events == Events::All || TOOL_EVENTS.contains(&event.as_str()) {
                let command = command(&program, scope, &event);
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
            found.extend(invocation(&line).map(|invocation| {
                Handler {
                    file: file.clone(),
                    event: event.to_owned(),
                    invocation,
                    can_fail: steps::of(&line)
                        .last()
                        .is_some_and(|last| step_invocation(last.text).is_some()),
                }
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

fn command(program: &str, scope: Scope, event: &str) -> String {
    let run = format!("{program} hook {ORIGIN_FLAG}{}", scope.name());
    match event {
        "SessionStart" => format!("{run} || {SAY_MISSING}"),
        _ => format!("{run}; {NEVER_FAIL}"),
    }
}

/// A hook's command line without Precept's part, which is empty if it did nothing else.
pub(super) fn without_ours(line: &str) -> String {
    let all = steps::of(line);
    let is_ours = |step: &Step<'_>| step_invocation(step.text).is_some() && !step.is_piped;
    if !all.iter().any(is_ours) {
        return line.to_owned();
    }
    let unwanted = |step: &Step<'_>| is_ours(step) || step.text == SAY_MISSING;
    let is_idle = |step: &Step<'_>| {
        matches!(step.text, NEVER_FAIL | "true" | ":")
            || step.text.starts_with("cd ")
            || step.text.starts_with("command -v precept")
    };
    match all.iter().all(|step| unwanted(step) || is_idle(step)) {
        true => String::new(),
        false => steps::without(&all, unwanted),
    }
}

fn invocation(line: &str) -> Option<Invocation> {
    let steps = steps::of(line);
    steps.iter().find_map(|step| step_invocation(step.text))
}

/// The flag gives the program away under any name.
fn step_invocation(step: &str) -> Option<Invocation> {
    let is_flagged = |own: &Invocation| {
        let scope = own
            .arguments
            .get(1)
            .and_then(|flag| flag.strip_prefix(ORIGIN_FLAG));
        matches!(scope, Some("user" | "project"))
    };
    Invocation::parse(step).filter(|own| own.runs("hook") && (own.is_ours() || is_flagged(own)))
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
        settings::rewrite_groups(groups, without_ours);
        groups.extend(wanted);
    }
    Ok(())
}
