//! Claude Code's settings files, and the hooks in them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value;

use crate::sys::json::{self, Object};
use crate::sys::paths;

const SHARED: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";

/// Whom a registration serves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    User,
    Project,
}

impl Scope {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Project => "project",
        }
    }
}

/// The settings file of `scope`, for the project at `root`.
pub fn file(scope: Scope, root: &Path) -> Result<PathBuf> {
    match scope {
        Scope::User => Ok(paths::claude_folder()
            .context("there is no home folder")?
            .join("settings.json")),
        Scope::Project => Ok(paths::inside(root, SHARED)?),
    }
}

/// The settings files that bear on the project at `root`, the weakest first. They need not exist.
pub fn files(root: &Path) -> Vec<PathBuf> {
    files_from(root, root)
}

/// `files`, for a conversation that started in `launch`, a folder of the project.
pub fn files_from(root: &Path, launch: &Path) -> Vec<PathBuf> {
    let folders = std::iter::once(root).chain((launch != root).then_some(launch));
    let projects = folders.flat_map(|folder| [SHARED, LOCAL].map(|name| folder.join(name)));
    let mut files: Vec<PathBuf> = file(Scope::User, root)
        .into_iter()
        .chain(projects.flat_map(|file| paths::inside(root, file)))
        .collect();
    files.dedup();
    files
}

/// The value of `key` in the strongest file that has it.
pub fn value(root: &Path, key: &str) -> Option<Value> {
    let mut strongest_first = files(root).into_iter().rev();
    strongest_first.find_map(|file| json::read(&file).ok()??.remove(key))
}

/// Where Claude Code keeps its plugins, and its records of them.
pub fn plugins_folder() -> Result<PathBuf> {
    const VARIABLE: &str = "CLAUDE_CODE_PLUGIN_CACHE_DIR";
    let home = || paths::home().context("there is no home folder");
    let users = file(Scope::User, Path::new(""))?;
    let in_settings = || {
        Some(
            json::read(&users).ok()??.get("env")?[VARIABLE]
                .as_str()?
                .to_owned(),
        )
    };
    let chosen = in_settings().or_else(|| std::env::var(VARIABLE).ok());
    Ok(match chosen.filter(|folder| !folder.is_empty()) {
        Some(folder) => match folder.strip_prefix("~/") {
            Some(rest) => home()?.join(rest),
            None => home()?.join(paths::from_client(&folder)),
        },
        None => users.with_file_name("plugins"),
    })
}

/// Each of `files` that can be read, with its content.
pub fn read_each(files: Vec<PathBuf>) -> impl Iterator<Item = (PathBuf, Object)> {
    files.into_iter().filter_map(|file| {
        let object = json::read(&file).ok()??;
        Some((file, object))
    })
}

/// The event and command line of each command hook.
pub fn handlers(settings: &Object) -> Vec<(&str, String)> {
    let events = settings.get("hooks").and_then(Value::as_object);
    let mut found = Vec::new();
    for (event, groups) in events.into_iter().flatten() {
        let handlers = items(groups)
            .iter()
            .flat_map(|group| items(&group["hooks"]));
        found.extend(handlers.filter_map(|handler| Some((event.as_str(), command_line(handler)?))));
    }
    found
}

/// Removes the hooks whose command line is `unwanted`, and whatever that leaves empty.
pub fn remove_handlers(settings: &mut Object, unwanted: impl Fn(&str) -> bool) {
    rewrite_handlers(settings, |line| match unwanted(line) {
        true => String::new(),
        false => line.to_owned(),
    });
}

/// Passes each hook's command line through `rewrite`, and removes the hooks that it empties.
pub fn rewrite_handlers(settings: &mut Object, rewrite: impl Fn(&str) -> String) {
    let Some(Value::Object(events)) = settings.get_mut("hooks") else {
        return;
    };
    let had_events = !events.is_empty();
    events.retain(|_, groups| match groups {
        Value::Array(groups) if !groups.is_empty() => {
            rewrite_groups(groups, &rewrite);
            !groups.is_empty()
        }
        _ => true,
    });
    if had_events && events.is_empty() {
        settings.shift_remove("hooks");
    }
}

/// `rewrite_handlers` for one event.
pub fn rewrite_groups(groups: &mut Vec<Value>, rewrite: impl Fn(&str) -> String) {
    let stays = |handler: &mut Value| {
        let changed = |old: String| Some(rewrite(&old)).filter(|new| *new != old);
        match command_line(handler).and_then(changed) {
            Some(new) if new.is_empty() => return false,
            Some(new) => handler["command"] = new.into(),
            None => {}
        }
        true
    };
    groups.retain_mut(|group| match group.get_mut("hooks") {
        Some(Value::Array(handlers)) if !handlers.is_empty() => {
            handlers.retain_mut(stays);
            !handlers.is_empty()
        }
        _ => true,
    });
}

/// The object under `key`, which is added if it is missing.
pub fn section<'a>(settings: &'a mut Object, key: &str) -> Result<&'a mut Object> {
    let value = settings.entry(key).or_insert(Value::Null);
    if value.is_null() {
        *value = Object::new().into();
    }
    value
        .as_object_mut()
        .with_context(|| format!("\"{key}\" is not an object"))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// What a hook or an MCP server runs, as a shell would read it.
pub fn command_line(entry: &Value) -> Option<String> {
    let command = entry["command"].as_str()?;
    let Some(arguments) = entry["args"].as_array() else {
        return Some(command.to_owned());
    };
    let arguments = arguments.iter().filter_map(Value::as_str);
    shlex::try_join([command].into_iter().chain(arguments)).ok()
}
