//! Sharing the store, and nothing else, through git.
//!
//! This runs the `git` program, so that the user's credentials, hooks and signing all apply.

mod commit;
mod merge;
mod plan;
mod pull;
mod push;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub use self::plan::Plan;
use crate::store::{COMMANDS, DECISIONS, DOMAINS, EVALS, MANIFEST, PACKS, RULES, Store, set_aside};
use crate::sys::git::Checkout;
use crate::sys::paths;

pub struct Sync<'a> {
    store: &'a Store,
    checkout: Checkout,
    /// The store's folder, from the top of the work tree.
    folder: String,
    pub branch: String,
}

/// A branch on a remote.
#[derive(Debug, Clone, PartialEq)]
pub struct RemoteBranch {
    remote: String,
    branch: String,
}

impl std::fmt::Display for RemoteBranch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}/{}", self.remote, self.branch)
    }
}

/// One line of `git status`.
struct Change {
    path: String,
    staged: u8,
    unstaged: u8,
}

impl<'a> Sync<'a> {
    pub fn of(store: &'a Store) -> Result<Self> {
        let layer = store.project.writable_layer();
        let checkout = Checkout::around(&layer.folder)
            .context("sync needs a git repository; run `git init` first")?;
        ensure!(
            !layer.folder.is_symlink(),
            "{} is a link, so git does not hold the store's files",
            layer.folder.display()
        );
        let folder = paths::relative(&checkout.root, &layer.folder)
            .context("the store is outside the repository")?;
        let unfinished = [
            "MERGE_HEAD",
            "CHERRY_PICK_HEAD",
            "REVERT_HEAD",
            "rebase-merge",
            "rebase-apply",
        ];
        ensure!(
            !unfinished
                .iter()
                .any(|name| checkout.git_dir.join(name).exists()),
            "a merge, rebase or cherry-pick is under way; finish or abort it first"
        );
        let branch = checkout
            .branch()
            .context("no branch is checked out; switch to one first")?;
        Ok(Self {
            store,
            checkout,
            folder,
            branch,
        })
    }

    /// Whether `path`, from the top of the work tree, is one of the kinds of file that a store holds.
    fn holds(&self, path: &str) -> bool {
        let Some(name) = path
            .strip_prefix(&self.folder)
            .and_then(|rest| rest.strip_prefix('/'))
        else {
            return false;
        };
        let Some((folder, file)) = name.split_once('/') else {
            return [MANIFEST, RULES, PACKS, set_aside::FILE].contains(&name);
        };
        let extension = match folder {
            DOMAINS | COMMANDS => "md",
            DECISIONS | EVALS => "json",
            _ => return false,
        };
        // A manifest may point into a subfolder of `domains`.
        (folder == DOMAINS || !file.contains('/'))
            && !file.split('/').any(|part| part.starts_with('.'))
            && Path::new(file)
                .extension()
                .is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        self.checkout.run(arguments)
    }

    /// Runs git on exactly `files`, which go through a file because there may be thousands.
    fn git_on<'f>(
        &self,
        arguments: &[&str],
        files: impl IntoIterator<Item = &'f String>,
    ) -> Result<()> {
        let list: String = files
            .into_iter()
            .map(|file| format!(":(literal){file}\0"))
            .collect();
        if list.is_empty() {
            return Ok(());
        }
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(list.as_bytes())?;
        let source = format!("--pathspec-from-file={}", file.path().display());
        self.git(&[arguments, &[&source, "--pathspec-file-nul"]].concat())
            .map(drop)
    }

    fn status(&self, arguments: &[&str]) -> Result<Vec<Change>> {
        let listing = self.checkout.status(arguments)?;
        let change = |line: &String| {
            Some(Change {
                path: line.get(3..)?.to_owned(),
                staged: line.as_bytes()[0],
                unstaged: line.as_bytes()[1],
            })
        };
        Ok(listing.iter().filter_map(change).collect())
    }

    /// The store's files that differ from the last commit, or that git ignores.
    fn store_changes(&self) -> Result<Vec<Change>> {
        let folder = format!(":(literal){}", self.folder);
        let mut changes = self.status(&["--untracked-files=all", "--ignored", "--", &folder])?;
        changes.retain(|change| self.holds(&change.path));
        Ok(changes)
    }

    fn setting(&self, key: &str) -> Option<String> {
        self.checkout.line(["config", "--get", key]).ok()
    }

    fn branch_setting(&self, key: &str) -> Option<String> {
        self.setting(&format!("branch.{}.{key}", self.branch))
    }

    /// The branch's own remote, else `origin`, else the only one.
    fn usual_remote(&self) -> Result<String> {
        let listing = self.git(&["remote"])?;
        let remotes: Vec<&str> = listing.lines().collect();
        let own = self
            .branch_setting("remote")
            .filter(|own| remotes.contains(&own.as_str()));
        match (own, remotes.as_slice()) {
            (Some(own), _) => Ok(own),
            (None, []) => {
                bail!("the repository has no remote; add one with `git remote add origin URL`")
            }
            (None, [only]) => Ok((*only).to_owned()),
            (None, _) if remotes.contains(&"origin") => Ok("origin".into()),
            (None, _) => bail!(
                "there are several remotes and {} follows none; push it once with `git push -u`",
                self.branch
            ),
        }
    }

    /// The commits that `range` selects, the newest first.
    fn commits(&self, range: &[&str]) -> Result<Vec<Commit>> {
        let options = [
            "log",
            "--format=%x01%h %s",
            "--name-only",
            "-z",
            "--no-renames",
            "--cc",
            "--root",
            "--no-show-signature",
            "--ignore-submodules=none",
        ];
        let log = self.git(&[&options, range, &["--"]].concat())?;
        let commit = |record: &str| {
            let mut parts = record.split('\0').map(|part| part.trim_start_matches('\n'));
            Commit {
                summary: parts.next().unwrap_or_default().to_owned(),
                changes_store: parts.clone().any(|file| self.holds(file)),
                store_only: parts.all(|file| file.is_empty() || self.holds(file)),
            }
        };
        Ok(log.split('\u{1}').skip(1).map(commit).collect())
    }
}

#[derive(Debug)]
pub struct Commit {
    /// Its short id and subject.
    pub summary: String,
    pub changes_store: bool,
    pub store_only: bool,
}
