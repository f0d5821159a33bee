//! Which file holds a project's log, held under a lock for the length of one command.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::privacy;
use super::rewrite::{Rewrite, Rewrites};
use crate::agent::instructions::{self, AGENTS_FILES, Instructions, LOCAL_FILE, Loads, Scope};
use crate::learnings::Log;
use crate::markdown::generated_notice;
use crate::store::Project;
use crate::sys::lock::{self, FolderLock};
use crate::sys::paths;
use crate::sys::relative::file_name;
use crate::tree;

#[derive(Debug, Clone, Copy)]
pub enum Choice<'a> {
    /// The log that loads here, or else the project's main instruction file.
    Shared,
    /// CLAUDE.local.md.
    Local,
    File(&'a Path),
}

pub struct Logbook<'a> {
    pub(super) project: &'a Project,
    /// The file as it was when the lock was taken.
    pub(super) file: Rewrite,
    /// The root's, since one command may change the log, the archives and the ledger.
    _lock: FolderLock,
}

impl<'a> Logbook<'a> {
    /// Finds, locks and reads the log's file, which need not exist.
    pub fn open(project: &'a Project, choice: Choice<'_>) -> Result<Self> {
        let name = match choice {
            Choice::Shared => shared_file(project)?,
            Choice::Local => local_file(&project.root).to_owned(),
            Choice::File(file) => (project.relative(&file.to_string_lossy()))
                .with_context(|| format!("{} is outside the project", file.display()))?,
        };
        Ok(Self {
            _lock: lock::folder(&project.root)?,
            file: Rewrite::of(&project.root, &name)?,
            project,
        })
    }

    /// The file, from the project's root.
    pub fn name(&self) -> &str {
        &self.file.name
    }

    pub fn log(&self) -> Log<'_> {
        Log::parse(&self.file.new)
    }

    pub(super) fn save(&self, files: impl IntoIterator<Item = Rewrite>) -> Result<()> {
        if self.is_local() {
            privacy::keep_out_of_git(self.project, self.name())?;
        }
        Rewrites::of(files).write()
    }

    pub(super) fn is_local(&self) -> bool {
        is_local(self.name())
    }

    pub(super) fn ensure_log(&self) -> Result<()> {
        let (log, name) = (self.log(), self.name());
        match log.unclosed {
            _ if log.exists() => Ok(()),
            Some(line) => bail!(
                "{name} has no Decisions & Learnings section before line {line}, where a code fence or comment is never closed"
            ),
            None => {
                bail!("{name} has no Decisions & Learnings section; `precept log init` adds one")
            }
        }
    }
}

/// It loads as a rule, which unlike a CLAUDE.local.md at the root switches no AGENTS.md off.
const LOCAL_RULE: &str = ".claude/rules/learnings.local.md";

/// Of the shared files that load here and have a log, the nearest that is neither generated nor an
/// import. With none, the project's main instruction file.
fn shared_file(project: &Project) -> Result<String> {
    let root = &project.root;
    let instructions = Instructions::resolve(root, &project.cwd, []);
    let has_log = |text: &String| Log::parse(text).exists();
    let nearest = (instructions.files.iter().rev())
        .filter(|file| file.scope == Scope::Project && file.source.is_some() && file.ever_loads())
        .filter(|file| !is_local(&file.name))
        .filter(|file| file.text.as_ref().is_some_and(has_log))
        .min_by_key(|file| {
            (
                file.text.as_deref().and_then(generated_notice).is_some(),
                file.hops,
            )
        });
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
fn local_file(root: &Path) -> &'static str {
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
fn is_local(name: &str) -> bool {
    name.ends_with(".local.md")
}

/// A new file at the root can import the AGENTS.md beside it, but would silence those in folders.
fn loads_nested_agents_file(root: &Path) -> bool {
    let nested: Vec<String> = tree::files_under(root, "")
        .filter(|path| file_name(path) == AGENTS_FILES[0])
        .collect();
    let loading = Instructions::resolve(root, root, nested.iter().map(String::as_str));
    loading.files.iter().any(|file| {
        matches!(file.loads, Loads::InFolder(_))
            && file.hops == 0
            && file.path.ends_with(AGENTS_FILES[0])
    })
}
