//! Pushing the current branch.

use anyhow::{Result, anyhow};

use super::{RemoteBranch, Sync};

impl Sync<'_> {
    /// Where a push goes.
    pub(super) fn destination(&self) -> Result<RemoteBranch> {
        let chosen = self
            .branch_setting("pushRemote")
            .or_else(|| self.setting("remote.pushDefault"));
        // Never the upstream's name: a branch made from origin/main must not be pushed to main.
        Ok(RemoteBranch {
            remote: chosen.map_or_else(|| self.usual_remote(), Ok)?,
            branch: self.branch.clone(),
        })
    }

    pub fn push(&self, destination: &RemoteBranch) -> Result<()> {
        let mut arguments = vec![
            "push",
            "--quiet",
            "--no-follow-tags",
            "--recurse-submodules=no",
        ];
        if self.branch_setting("merge").is_none() {
            arguments.push("--set-upstream");
        }
        let branch = format!("refs/heads/{0}:refs/heads/{0}", destination.branch);
        arguments.extend(["--", &destination.remote, &branch]);
        self.git(&arguments).map(drop).map_err(|error| {
            let error = error.to_string();
            let said: Vec<&str> = error
                .lines()
                .filter(|line| !line.starts_with("hint:"))
                .collect();
            let advice = if error.contains("[rejected]") {
                "\nIt has commits that this branch lacks. Run `precept sync --pull --push`."
            } else {
                ""
            };
            anyhow!(
                "the push to {destination} failed; the commit is kept here.\n{}{advice}",
                said.join("\n")
            )
        })
    }
}
