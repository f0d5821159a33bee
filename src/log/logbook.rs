//! A project's log on disk, held under a lock for the length of one command.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::draft::Draft;
use super::parse::{Log, archive_entries};
use super::quarter::Quarter;
use super::rewrite::{Rewrite, Rewrites};
use super::{edit, location, privacy};
use crate::agent::instructions;
use crate::agent::instructions::{CLAUDE_FILES, LOCAL_FILE};
use crate::store::Project;
use crate::store::config::Config;
use crate::sys::lock::{self, FolderLock};

#[derive(Debug, Clone, Copy)]
pub enum Choice<'a> {
    /// The log that loads here, or else the project's main instruction file.
    Shared,
    /// CLAUDE.local.md.
    Local,
    File(&'a Path),
}

#[derive(Debug, Serialize)]
pub struct Added {
    /// Where the entry is, which for one that was there already may be an archive.
    pub file: String,
    pub entry: String,
    /// False when it was there already.
    pub added: bool,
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
            Choice::Shared => location::shared(project)?,
            Choice::Local => location::local(&project.root).to_owned(),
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

    /// Adds the log's sections. Returns whether they were missing.
    pub fn init(self, config: &Config) -> Result<bool> {
        let file = self.with_log(config)?;
        let changed = file.is_change();
        self.save([file])?;
        Ok(changed)
    }

    /// Adds an entry, starting the log if there is none. The same entry twice is not doubled.
    pub fn add(self, draft: &Draft, config: &Config) -> Result<Added> {
        let mut file = self.with_log(config)?;
        let added = self.add_to(&mut file, draft)?;
        if added.added {
            self.save([file])?;
        }
        Ok(added)
    }

    pub(super) fn add_to(&self, file: &mut Rewrite, draft: &Draft) -> Result<Added> {
        let entry = draft.line();
        let mut holder = (Log::parse(&file.new).entries.iter())
            .any(|entry| draft.is_said_by(entry))
            .then(|| file.name.clone());
        if !self.is_local() {
            privacy::ensure_shareable(&entry)?;
            let quarter = Quarter::of(draft.date);
            if archive_entries(&self.archive_text(quarter)).any(|entry| draft.is_said_by(&entry)) {
                holder.get_or_insert(quarter.file());
            }
        }
        let added = holder.is_none();
        if added {
            file.edit(|text| edit::add(&Log::parse(text), draft.date, &entry))?;
        }
        let file = holder.unwrap_or_else(|| file.name.clone());
        Ok(Added { file, entry, added })
    }

    pub(super) fn with_log(&self, config: &Config) -> Result<Rewrite> {
        let mut file = self.file.clone();
        if file.new.is_empty() && [CLAUDE_FILES[0], LOCAL_FILE].contains(&self.name()) {
            file.new = instructions::preamble(&self.project.root);
        }
        file.edit(|text| edit::with_log(text, config.recent_days))?;
        Ok(file)
    }

    pub(super) fn save(&self, files: impl IntoIterator<Item = Rewrite>) -> Result<()> {
        if self.is_local() {
            privacy::keep_out_of_git(self.project, self.name())?;
        }
        Rewrites::of(files).write()
    }

    pub(super) fn is_local(&self) -> bool {
        location::is_local(self.name())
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
