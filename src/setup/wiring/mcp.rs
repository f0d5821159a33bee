//! Registering the MCP server where Claude Code reads it, which is not in a settings file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::program::{self, Invocation, Program};
use super::{Registered, Scope};
use crate::agent::settings;
use crate::sys::json::{self, Object};
use crate::sys::paths;

pub const SERVERS: &str = "mcpServers";

fn file(scope: Scope, root: &Path) -> Result<PathBuf> {
    if scope == Scope::Project {
        return Ok(paths::inside(root, ".mcp.json")?);
    }
    let moved = std::env::var_os("CLAUDE_CONFIG_DIR").is_some_and(|folder| !folder.is_empty());
    let folder = match moved {
        true => paths::claude_folder(),
        false => paths::home(),
    };
    Ok(folder
        .context("there is no home folder")?
        .join(".claude.json"))
}

/// The files that list MCP servers for the project at `root`. They need not exist.
pub fn files(root: &Path) -> Vec<PathBuf> {
    [Scope::User, Scope::Project]
        .into_iter()
        .flat_map(|scope| file(scope, root))
        .collect()
}

pub fn register(scope: Scope, root: &Path) -> Result<Registered> {
    let command = match scope {
        Scope::User => Program::running()?.path,
        Scope::Project => program::NAME.to_owned(),
    };
    let file = file(scope, root)?;
    let is_new = !file.exists();
    let changed = json::update(&file, |object| {
        let servers = settings::section(object, SERVERS)?;
        let server = servers
            .entry(program::NAME)
            .or_insert(json!({"type": "stdio", "command": command, "args": ["mcp"]}));
        ensure!(
            invocation(server).is_some(),
            "another MCP server is named \"{}\"",
            program::NAME
        );
        server["command"] = command.into();
        Ok(())
    })
    .with_context(|| format!("{} was left as it is", file.display()))?;
    if is_new && scope == Scope::User {
        make_private(&file)?;
    }
    Ok(Registered { file, changed })
}

/// Each file that registers Precept's server, and what it runs.
pub fn registered(root: &Path) -> Vec<(PathBuf, Invocation)> {
    settings::read_each(files(root))
        .filter_map(|(file, object)| Some((file, ours(&object)?)))
        .collect()
}

pub(super) fn remove_ours(object: &mut Object) {
    if ours(object).is_some() {
        remove_server(object, program::NAME);
    }
}

pub fn remove_server(object: &mut Object, name: &str) {
    if let Some(Value::Object(servers)) = object.get_mut(SERVERS) {
        servers.shift_remove(name);
    }
}

fn ours(object: &Object) -> Option<Invocation> {
    invocation(object.get(SERVERS)?.get(program::NAME)?)
}

/// Under Precept's name, a server whose one argument is `mcp` is ours, whatever the binary is called.
fn invocation(server: &Value) -> Option<Invocation> {
    Invocation::parse(&settings::command_line(server)?).filter(|own| own.arguments == ["mcp"])
}

/// Claude Code goes on to keep account details in the file.
#[cfg(unix)]
fn make_private(file: &Path) -> std::io::Result<()> {
    fs_err::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o600))
}

#[cfg(not(unix))]
fn make_private(_: &Path) -> std::io::Result<()> {
    Ok(())
}
