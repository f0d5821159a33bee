//! New text for some of a project's files, worked out in full before any of it is written.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::markdown::generated_notice;
use crate::sys::{files, paths, text};

#[derive(Debug, Clone)]
pub struct Rewrite {
    /// From the project's root.
    pub name: String,
    /// `None` when there is no such file yet.
    pub old: Option<String>,
    pub new: String,
    path: PathBuf,
    crlf: bool,
}

impl Rewrite {
    /// The file as it stands, with no change yet.
    pub fn of(root: &Path, name: &str) -> Result<Self> {
        let read =
            paths::inside(root, name).and_then(|path| Ok((text::read_with_form(&path)?, path)));
        let (content, path) = read.map_err(|problem| anyhow::anyhow!(problem.describe(root)))?;
        let (old, form) = content.unzip();
        Ok(Self {
            name: name.to_owned(),
            new: old.clone().unwrap_or_default(),
            old,
            path,
            crlf: form.is_some_and(|form| form.encode("\n").contains(&b'\r')),
        })
    }

    /// Replaces the text so far with what `edit` makes of it.
    pub fn edit(&mut self, edit: impl FnOnce(&str) -> Result<String>) -> Result<()> {
        self.new = edit(&self.new).with_context(|| format!("cannot change {}", self.name))?;
        Ok(())
    }

    /// Gives a file that is yet to be created the line endings of `other`.
    pub fn end_lines_as(&mut self, other: &Self) {
        self.crlf = other.crlf;
    }

    pub fn is_change(&self) -> bool {
        self.old.as_deref().unwrap_or_default() != self.new
    }

    fn write(&self) -> Result<bool> {
        files::update(&self.path, |current| {
            // Editors take no lock.
            ensure!(
                current == self.old.as_deref(),
                "{} changed while it was being read; run the command again",
                self.name
            );
            Ok(match current.is_none() && self.crlf {
                true => self.new.replace('\n', "\r\n"),
                false => self.new.clone(),
            })
        })
    }
}

/// The changes of one command, in the order in which they are written.
#[derive(Debug, Default)]
#[must_use]
pub struct Rewrites(Vec<Rewrite>);

impl Rewrites {
    pub fn of(rewrites: impl IntoIterator<Item = Rewrite>) -> Self {
        Self(rewrites.into_iter().filter(Rewrite::is_change).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rewrite> {
        self.0.iter()
    }

    /// Refuses what would stop `write` halfway, or be lost afterwards.
    pub fn check(&self) -> Result<()> {
        for Rewrite {
            name,
            old,
            new,
            path,
            ..
        } in &self.0
        {
            if let Some(notice) = old.as_deref().and_then(generated_notice) {
                bail!(
                    "{name} is generated (\"{}\"), so the change would be overwritten; \
                     give its source with `--file`, or start a log with `--file .claude/rules/learnings.md`",
                    text::clip(notice, 100)
                );
            }
            let locked = path
                .metadata()
                .is_ok_and(|own| own.permissions().readonly());
            ensure!(!locked, "{name} is read-only");
            ensure!(
                new.len() as u64 <= text::MAX_FILE_BYTES,
                "{name} would be over the limit of {} MiB",
                text::MAX_FILE_BYTES >> 20
            );
        }
        Ok(())
    }

    pub fn write(&self) -> Result<()> {
        self.check()?;
        self.0.iter().try_for_each(|own| own.write().map(drop))
    }
}
