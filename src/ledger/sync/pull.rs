//! Taking the team's commits. They are taken whole or not at all: files brought without their
//! commits would stand in the way of the next `git pull`.

use anyhow::{Context, Result, anyhow, ensure};

use super::{Plan, Sync, merge};
use crate::sys::{files, paths};

impl Sync<'_> {
    /// Returns the store's files that the remote changed.
    pub fn pull(&self, plan: &Plan) -> Result<Vec<String>> {
        let range = format!("HEAD...{}", plan.tip);
        let changed = self.git(&["diff", "--name-only", "-z", "--no-renames", &range])?;
        let files = changed.split('\0').filter(|file| self.holds(file));
        let files = Vec::from_iter(files.map(str::to_owned));
        let edited = self.store_changes()?.into_iter().map(|change| change.path);
        let edited = Vec::from_iter(edited.filter(|file| files.contains(file)));
        if plan.is_diverged {
            ensure!(
                edited.is_empty(),
                "the remote changed {}, and so did you, so nothing was pulled. Run `precept sync --pull --push`, which commits yours first.",
                edited.join(", ")
            );
            self.join(&plan.tip)?;
        } else {
            self.fast_forward(&plan.tip, &edited)?;
        }
        Ok(files)
    }

    /// `edited` are changed on the remote, and here without a commit. They stay uncommitted.
    fn fast_forward(&self, tip: &str, edited: &[String]) -> Result<()> {
        let here =
            |file: &str| anyhow::Ok(std::fs::read(paths::inside(&self.checkout.root, file)?).ok());
        let merged = self.merge_all(edited, |file| {
            Ok([
                self.content("HEAD", file)?,
                here(file)?,
                self.content(tip, file)?,
            ])
        })?;
        let merged =
            merged.map_err(|files| both_changed(&files, "Commit yours with git, then run"))?;
        // Git leaves a file alone when the index already has what it would write there.
        self.git_on(&["reset", "--quiet", tip], edited)?;
        if let Err(error) = self.git(&[
            "merge",
            "--quiet",
            "--ff-only",
            "--no-autostash",
            "--no-overwrite-ignore",
            tip,
        ]) {
            self.git_on(&["reset", "--quiet"], edited)?;
            return Err(error.context("nothing was pulled"));
        }
        self.write(&merged)
    }

    /// Rebases or merges, and settles the conflicts that `merge` can.
    fn join(&self, tip: &str) -> Result<()> {
        let dirty = self.status(&["--untracked-files=no"])?;
        // Only commits that are ours to rewrite are replayed; that keeps the history straight.
        let own = self.commits(&["HEAD", "--not", tip])?;
        let prefers_rebase = self
            .setting("pull.rebase")
            .is_some_and(|own| own != "false");
        let replays = dirty.is_empty()
            && (prefers_rebase || own.iter().all(|commit| commit.store_only))
            && self.commits(&["HEAD", "--not", "--remotes"])?.len() == own.len();
        let (name, options): (&str, &[&str]) = match replays {
            true => ("rebase", &["--merge"]),
            false => (
                "merge",
                &[
                    "--ff",
                    "--no-edit",
                    "--no-overwrite-ignore",
                    "-m",
                    "Merge the team's changes",
                ],
            ),
        };
        let mut step = self.git(&[&[name, "--quiet", "--no-autostash"], options, &[tip]].concat());
        while let Err(error) = step {
            if let Err(error) = self.settle_conflicts(error) {
                let _ = self.git(&[name, "--abort"]);
                return Err(error);
            }
            let ended = self
                .checkout
                .command()
                .args([name, "--continue"])
                .env("GIT_EDITOR", "true")
                .output();
            step = match ended {
                Ok(own) if own.status.success() => Ok(String::new()),
                Ok(own) => Err(anyhow!(
                    "git: {}",
                    String::from_utf8_lossy(&own.stderr).trim()
                )),
                Err(error) => Err(error.into()),
            };
        }
        Ok(())
    }

    /// `error` is what stopped git, which stands if no conflict was the cause.
    fn settle_conflicts(&self, error: anyhow::Error) -> Result<()> {
        let listing = self.git(&["diff", "--name-only", "-z", "--diff-filter=U"])?;
        let files = Vec::from_iter(listing.split_terminator('\0').map(str::to_owned));
        if files.is_empty() {
            return Err(error).context("nothing was pulled");
        }
        let stages = |file: &str| {
            Ok([
                self.content(":1", file)?,
                self.content(":3", file)?,
                self.content(":2", file)?,
            ])
        };
        let merged = self.merge_all(&files, stages)?;
        self.write(&merged.map_err(|files| both_changed(&files, "Run"))?)?;
        self.git_on(&["add"], &files)
    }

    /// Each file's merged content, or else the files that cannot be merged.
    fn merge_all(
        &self,
        files: &[String],
        versions: impl Fn(&str) -> Result<[Option<Vec<u8>>; 3]>,
    ) -> Result<Result<Vec<Merged>, Vec<String>>> {
        let (mut merged, mut conflicted) = (Vec::new(), Vec::new());
        for file in files {
            let content = match versions(file)? {
                [_, None, None] => continue,
                [base, Some(ours), Some(theirs)] if self.holds(file) => merge::file(
                    &self.checkout,
                    file,
                    [&base.unwrap_or_default(), &ours, &theirs],
                ),
                _ => None,
            };
            match content {
                Some(content) => merged.push((file.clone(), content)),
                None => conflicted.push(file.clone()),
            }
        }
        Ok(if conflicted.is_empty() {
            Ok(merged)
        } else {
            Err(conflicted)
        })
    }

    fn write(&self, merged: &[Merged]) -> Result<()> {
        let write = |(file, content): &Merged| {
            files::write(&paths::inside(&self.checkout.root, file)?, content)
        };
        merged.iter().try_for_each(write)
    }

    /// A file of a commit, or of a stage of the index, as it would be checked out.
    fn content(&self, revision: &str, file: &str) -> Result<Option<Vec<u8>>> {
        let arguments = ["cat-file", "--filters", &format!("{revision}:{file}")];
        let output = self.checkout.command().args(arguments).output()?;
        Ok(output.status.success().then_some(output.stdout))
    }
}

/// A file and its content.
type Merged = (String, Vec<u8>);

fn both_changed(files: &[String], then: &str) -> anyhow::Error {
    anyhow!(
        "the same thing changed here and on the remote, so nothing was pulled:\n  {}\n{then} `git pull --no-rebase` and resolve it.",
        files.join("\n  ")
    )
}
