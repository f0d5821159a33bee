//! The one door to git, which `clippy.toml` holds shut elsewhere.
//!
//! A `Checkout` reads two small files, because a hook cannot afford to open a repository, and runs
//! the `git` program for whatever involves the index, a remote or the user's settings. A
//! `Repository` reads commits.

mod repository;
mod trees;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub use self::repository::{Repository, Step};
pub use self::trees::Change;
use super::{paths, text};

/// The id of a commit, or of a file's content.
pub type Id = git2::Oid;

#[derive(Debug, Clone)]
pub struct Checkout {
    /// The top of this work tree.
    pub root: PathBuf,
    /// This work tree's own git folder, with its HEAD and index.
    pub git_dir: PathBuf,
    /// The git folder that all the repository's work trees share.
    pub common_dir: PathBuf,
}

impl Checkout {
    /// The checkout that holds `folder`.
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    fn at(root: &Path) -> Option<Self> {
        let marker = root.join(".git");
        if marker.metadata().ok()?.is_dir() {
            let (git_dir, common_dir) = (marker.clone(), marker);
            return git_dir.join("HEAD").exists().then(|| Self {
                root: root.into(),
                git_dir,
                common_dir,
            });
        }
        let link = first_line(&marker)?;
        let git_dir = paths::normalize(&root.join(link.strip_prefix("gitdir:")?.trim()));
        let common = first_line(&git_dir.join("commondir")).unwrap_or_default();
        let common_dir = paths::normalize(&git_dir.join(common));
        Some(Self {
            root: root.into(),
            git_dir,
            common_dir,
        })
    }

    /// The top of the main work tree, when this is a linked one and the repository is not bare.
    pub fn main_worktree(&self) -> Option<&Path> {
        let linked = self.git_dir != self.common_dir && self.common_dir.ends_with(".git");
        // Git's link back tells a real work tree from a folder that only points at a repository.
        let confirmed = || {
            first_line(&self.git_dir.join("gitdir")).is_some_and(|back| {
                paths::real(&self.git_dir.join(back)) == paths::real(&self.root.join(".git"))
            })
        };
        self.common_dir.parent().filter(|_| linked && confirmed())
    }

    /// The branch that is checked out or being rebased.
    pub fn branch(&self) -> Option<String> {
        let name = ["HEAD", "rebase-merge/head-name", "rebase-apply/head-name"]
            .iter()
            .find_map(|file| {
                let line = first_line(&self.git_dir.join(file))?;
                Some(
                    line.trim_start_matches("ref: ")
                        .strip_prefix("refs/heads/")?
                        .to_owned(),
                )
            })?;
        // A reftable repository keeps this placeholder in HEAD.
        if name != ".invalid" {
            return Some(name);
        }
        self.line(["symbolic-ref", "--short", "HEAD"]).ok()
    }

    /// Whether the next commit ends a merge.
    pub fn is_merging(&self) -> bool {
        self.git_dir.join("MERGE_HEAD").exists()
    }

    /// Whether git leaves `path` out. It never ignores a file that it tracks.
    pub fn ignores(&self, path: &Path) -> bool {
        let arguments = ["check-ignore", "-q", "--"].map(OsStr::new);
        self.run(arguments.into_iter().chain([path.as_os_str()]))
            .is_ok()
    }

    pub fn tracks(&self, path: &Path) -> bool {
        let arguments = ["--literal-pathspecs", "ls-files", "--"].map(OsStr::new);
        let listed = self.run(arguments.into_iter().chain([path.as_os_str()]));
        listed.is_ok_and(|listed| !listed.is_empty())
    }

    /// The files that were added in spite of a .gitignore, from the top of the work tree.
    pub fn tracked_but_ignored(&self) -> Vec<String> {
        let listed = self.list([
            "ls-files",
            "-z",
            "--cached",
            "--ignored",
            "--exclude-standard",
        ]);
        listed.unwrap_or_default()
    }

    /// The commit that `revision` names. An error is git's refusal of the repository itself.
    pub fn commit_id(&self, revision: &str) -> Result<Option<String>> {
        let name = format!("{revision}^{{commit}}");
        let id = self.line([
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &name,
        ]);
        id.map(Some)
            .or_else(|_| self.run(["rev-parse", "--git-dir"]).map(|_| None))
    }

    /// The lines of `git status --short`, taking no lock and starting no file monitor.
    pub fn status(&self, arguments: &[&str]) -> Result<Vec<String>> {
        let command =
            "--no-optional-locks -c core.fsmonitor=false status --porcelain -z --no-renames";
        self.list(command.split(' ').chain(arguments.iter().copied()))
    }

    /// As `run`, for a command that prints one value.
    pub fn line(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String> {
        Ok(self.run(arguments)?.trim().to_owned())
    }

    /// As `run`, for a command that is given `-z`.
    pub fn list(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Vec<String>> {
        Ok(self
            .run(arguments)?
            .split_terminator('\0')
            .map(str::to_owned)
            .collect())
    }

    /// The `git` program, ready to run at the top of this work tree.
    #[expect(
        clippy::disallowed_methods,
        reason = "this is the door to the git program"
    )]
    pub fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.root).stdin(Stdio::null());
        command
    }

    /// What `git` prints, or what it complains of as an error.
    pub fn run(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String> {
        let output = self
            .command()
            .args(arguments)
            .output()
            .context("cannot run git")?;
        ensure!(
            output.status.success(),
            "git: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// Whether git wrote this commit subject itself, as for a merge or a revert.
pub fn is_generated_subject(subject: &str) -> bool {
    const STARTS: [&str; 11] = [
        "Merge branch ",
        "Merge branches ",
        "Merge remote-tracking ",
        "Merge pull request ",
        "Merge tag ",
        "Merge commit ",
        "Revert \"",
        "Reapply \"",
        "fixup! ",
        "squash! ",
        "amend! ",
    ];
    STARTS.iter().any(|start| subject.starts_with(start))
}

fn first_line(path: &Path) -> Option<String> {
    Some(text::read(path).ok()??.lines().next()?.trim().to_owned())
}
