//! Committing the store's files, and leaving whatever else is staged as it is.

use anyhow::{Result, bail, ensure};

use super::{Change, Sync};
use crate::sys::problem::Problem;
use crate::sys::{json, paths, secrets, text};

const USUAL_MESSAGE: &str = "Update project rules and decisions";

impl Sync<'_> {
    /// The changes that a commit would hold, if all of them are fit to share.
    pub(super) fn to_commit(&self) -> Result<Vec<Change>> {
        ensure!(
            self.store
                .project
                .own_layer()
                .is_none_or(|own| !own.is_borrowed()),
            "this worktree has no store of its own; run `precept sync` in the main checkout"
        );
        ensure!(
            self.store.project.own_layer().is_some(),
            "this project has no store to share; run `precept init`, or `precept sync --pull` to get the team's"
        );
        let (ignored, changes): (Vec<Change>, Vec<Change>) = self
            .store_changes()?
            .into_iter()
            .partition(|change| change.staged == b'!');
        let folder = format!(":(literal){}", self.folder);
        if !ignored.is_empty()
            && changes.is_empty()
            && self.git(&["ls-files", "--", &folder])?.is_empty()
        {
            bail!(
                "git ignores {}, so it cannot be shared; `git check-ignore -v {0}` shows the line to remove",
                self.folder
            );
        }
        for change in &changes {
            if let Err(problem) = self.vet(&change.path) {
                bail!(
                    "{}\nNothing was committed.",
                    problem.describe(&self.checkout.root)
                );
            }
        }
        Ok(changes)
    }

    /// Returns the files that were committed.
    pub fn commit(&self, message: Option<&str>) -> Result<Vec<String>> {
        let changes = self.to_commit()?;
        let paths = |wanted: fn(&Change) -> bool| {
            changes
                .iter()
                .filter(move |change| wanted(change))
                .map(|change| &change.path)
        };
        self.git_on(&["add", "--all"], paths(|change| change.unstaged != b' '))?;
        // Staging can undo a change: a file that was added and then deleted is no longer known.
        let staged = self
            .store_changes()?
            .into_iter()
            .filter(|change| change.staged != b'!');
        let files: Vec<String> = staged.map(|change| change.path).collect();
        let message = message
            .filter(|own| !own.trim().is_empty())
            .unwrap_or(USUAL_MESSAGE);
        let commit = [
            "commit",
            "--quiet",
            "--only",
            "--cleanup=whitespace",
            "--message",
            message,
        ];
        if let Err(error) = self.git_on(&commit, &files) {
            self.git_on(
                &["reset", "--quiet"],
                paths(|change| b" ?".contains(&change.staged)),
            )?;
            return Err(error.context("the commit failed"));
        }
        Ok(files)
    }

    /// A broken file would break for the whole team, and a pushed secret cannot be taken back.
    fn vet(&self, file: &str) -> Result<(), Problem> {
        let path = paths::inside(&self.checkout.root, file)?;
        let Some(source) = text::read(&path)? else {
            return Ok(());
        };
        if file.to_lowercase().ends_with(".json") && !source.trim_start().starts_with('[') {
            json::parse(&path, &source)?;
        }
        let at = |offset: usize, message: String| {
            Err(Problem::new(
                &path,
                Some(text::line_at(&source, offset)),
                message,
            ))
        };
        if let Some(offset) = format!("\n{source}").find("\n<<<<<<< ") {
            return at(offset, "unresolved merge conflict".into());
        }
        match secrets::find(&source)
            .into_iter()
            .find(|secret| secret.certain)
        {
            Some(secret) => at(
                secret.range.start,
                format!(
                    "this looks like {}; remove it, or if it is no secret, commit the file with git",
                    secret.kind
                ),
            ),
            None => Ok(()),
        }
    }
}
