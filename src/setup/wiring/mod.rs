//! Claude Code's own configuration: registering Precept without the plugin system, and taking
//! Precept or the tools that it replaces out again.

pub mod hooks;
pub mod mcp;
pub mod program;
mod steps;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::install::health;
use crate::agent::settings;
pub use crate::agent::settings::Scope;
use crate::sys::json::{self, Object};
use crate::sys::problem::Problem;

#[derive(Debug, Serialize)]
pub struct Registered {
    pub file: PathBuf,
    pub changed: bool,
}

#[derive(Debug, Default)]
pub struct Unregistered {
    /// What was taken out, and of which file.
    pub removed: Vec<(&'static str, PathBuf)>,
    /// The files that could not be read, and so were left as they are.
    pub problems: Vec<Problem>,
}

/// Whether Claude Code runs Precept's hooks in the project at `root`, by the plugin or by settings.
pub fn is_active(root: &Path) -> bool {
    health::is_installed(root)
        || program::is_in_plugins_shell()
        || !hooks::registered(root).is_empty()
}

/// Undoes `install-hook`, `install-monitor` and `install-mcp`, for the user and for the project
/// at `root`.
pub fn unregister(root: &Path) -> Result<Unregistered> {
    let mut done = Unregistered::default();
    let mut remove = |what, files: Vec<PathBuf>, edit: fn(&mut Object)| -> Result<()> {
        for file in files {
            match json::read(&file) {
                Ok(_) if edit_existing(&file, edit)? => done.removed.push((what, file)),
                Ok(_) => {}
                Err(problem) => done.problems.push(problem),
            }
        }
        Ok(())
    };
    remove("the hooks", settings::files(root), |object| {
        settings::rewrite_handlers(object, hooks::without_ours);
    })?;
    remove("the MCP server", mcp::files(root), mcp::remove_ours)?;
    for handler in hooks::registered(root) {
        let message = format!(
            "its {} hook runs Precept in a pipe; remove that by hand",
            handler.event
        );
        done.problems
            .push(Problem::new(&handler.file, None, message));
    }
    Ok(done)
}

/// Applies `edit` to a JSON file, if there is one and the edit changes it.
pub(super) fn edit_existing(file: &Path, edit: impl Fn(&mut Object)) -> Result<bool> {
    let old = json::read(file)?.unwrap_or_default();
    let mut new = old.clone();
    edit(&mut new);
    Ok(new != old
        && json::update(file, |object| {
            edit(object);
            Ok(())
        })?)
}
