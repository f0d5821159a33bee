//! Which file holds the log, or should, so that every file that loads today still does.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::parse::Log;
use crate::agent::instructions;
use crate::agent::instructions::{AGENTS_FILES, Instructions, LOCAL_FILE, Loads, Scope};
use crate::store::Project;
use crate::sys::paths;

/// It loads as a rule, which unlike a CLAUDE.local.md at the root switches no AGENTS.md off.
const LOCAL_RULE: &str = ".claude/rules/learnings.local.md";
/// Bounds the search for a nested AGENTS.md, which is made only before a file is created.
const MAX_WALKED: usize = 200_000;

/// Of the shared files that load here and have a log, the nearest that is not an import. With none,
/// the project's main instruction file.
pub fn shared(project: &Project) -> Result<String> {
    let root = &project.root;
    let instructions = Instructions::resolve(root, &project.cwd, []);
    let has_log = |text: &String| Log::parse(text).exists();
    let nearest = (instructions.files.iter().rev())
        .filter(|file| file.scope == Scope::Project && file.source.is_some() && file.ever_loads())
        .filter(|file| !is_local(&file.name))
        .filter(|file| file.text.as_ref().is_some_and(has_log))
        .min_by_key(|file| file.hops);
    let path = match nearest {
        Some(file) => file.path.clone(),
        None => instructions::main_file(root).map_err(|own| anyhow!(own.describe(root)))?,
    };
    Ok(match !path.exists() && loads_nested_agents_file(root) {
        true => AGENTS_FILES[0].to_owned(),
        false => paths::display(root, &path),
    })
}

/// The file for what is true of this machine only.
pub fn local(root: &Path) -> &'static str {
    let mut existing = [LOCAL_RULE, LOCAL_FILE].into_iter();
    existing
        .find(|name| root.join(name).exists())
        .unwrap_or_else(|| {
            if loads_nested_agents_file(root) {
                LOCAL_RULE
            } else {
                LOCAL_FILE
            }
        })
}

/// Whether the file of this name is one person's, and never to be shared.
pub fn is_local(name: &str) -> bool {
    name.ends_with(".local.md")
}

/// A new file at the root can import the AGENTS.md beside it, but would silence those in folders.
fn loads_nested_agents_file(root: &Path) -> bool {
    let nested: Vec<String> = (ignore::Walk::new(root).flatten().take(MAX_WALKED))
        .filter(|entry| entry.file_name() == AGENTS_FILES[0])
        .filter_map(|entry| paths::relative(root, entry.path()))
        .collect();
    let loading = Instructions::resolve(root, root, nested.iter().map(String::as_str));
    loading.files.iter().any(|file| {
        matches!(file.loads, Loads::InFolder(_))
            && file.hops == 0
            && file.path.ends_with(AGENTS_FILES[0])
    })
}
